import re
import socket
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pkbench.redaction import redact
from pkbench.settings import Settings
from tests.instance import Instance, wait_for
from tests.lab import json_lines

TINY = {"algorithm": "rsa", "key_bits": 128, "message_length": 5, "rounds": 1, "keygen": False}
ENDLESS = TINY | {"rounds": 1000, "machine": "first"}
ROLES = [None, "read", "submit", "admin"]
# Any other route needs `read` to GET, and `submit` otherwise.
EXCEPTIONS = {
    "GET /health": None,
    "GET /ready": None,
    "GET /session": None,
    "POST /session": None,
    "DELETE /session": None,
    "POST /experiments/preview": "read",
    "POST /specs/read": "read",
    "POST /specs/references": "read",
    "POST /figures/pdf": "read",
    "POST /figures/pgfplots": "read",
    "POST /figures/table": "read",
    "POST /import": "admin",
    "POST /import/preview": "admin",
}


def test_every_route_refuses_whoever_lacks_its_role_and_nobody_else(shared):
    paths = httpx.get(f"{shared.address}/openapi.json", trust_env=False).json()["paths"]
    routes = [(method.upper(), path, one) for path, methods in paths.items() for method, one in methods.items()]
    assert len(routes) > 30
    for method, template, operation in routes:
        path = template.removeprefix("/api/v1")
        needed = EXCEPTIONS.get(f"{method} {path}", "read" if method == "GET" else "submit")
        documented = [role for way in operation.get("security", []) for role in way.get("token", [])]
        assert max([None, *documented], key=ROLES.index) == needed, template
        for role in ROLES:
            status = shared.client(role).request(method, re.sub(r"{\w+}", str(uuid.uuid4()), path)).status_code
            refusal = None if ROLES.index(role) >= ROLES.index(needed) else 403 if role else 401
            assert (status if status in (401, 403) else None) == refusal, (method, path, role)


def test_the_first_start_says_how_to_get_in(shared):
    assert "pkbench token create me --role admin" in shared.greeting
    assert "pkb_" not in shared.greeting


def test_a_token_is_made_listed_used_and_revoked(shared):
    made = shared.cli("token", "create", "Ada L.", "--role", "submit")
    token = made.stdout.strip()
    assert f"http://localhost:{httpx.URL(shared.address).port}/sign-in#{token}" in made.stderr
    assert "already" in shared.cli("token", "create", "Ada L.").stderr
    assert re.search(r"submit +\S+  Ada L\.\n", shared.cli("token", "list").stdout)

    browser = shared.client(None)
    signed_in = browser.post("/session", json={"token": token})
    assert {"httponly", "samesite=strict"} <= set(signed_in.headers["set-cookie"].lower().split("; "))
    assert browser.get("/session").json() == {
        "login_required": True,
        "role": "submit",
        "name": "Ada L.",
        "revoked": False,
    }
    assert browser.post("/experiments", json=TINY, headers={"Origin": "http://localhost:1"}).status_code == 403

    endless = shared.submit(ENDLESS)
    with browser.stream("GET", f"/experiments/{endless['id']}/events") as stream:
        lines = stream.iter_lines()
        assert next(lines).startswith("data:")
        assert shared.cli("token", "revoke", "Ada L.").returncode == 0
        assert "finished" not in "".join(lines), "the stream ends with its token"
    shared.api.delete(f"/experiments/{endless['id']}")
    refused = browser.get("/experiments")
    assert (refused.status_code, "revoked" in refused.text) == (401, True)
    assert browser.get("/session").json()["revoked"]
    assert browser.post("/session", json={"token": token}).status_code == 401
    assert "revoked" in shared.cli("export", token=token).stderr
    assert "PKBENCH_TOKEN" in shared.cli("export").stderr


def test_a_token_changes_only_its_own_experiments_and_may_keep_few_waiting(shared):
    student, admin = shared.client("submit"), shared.client("admin")
    theirs = shared.submit(ENDLESS | {"branch": "main"})
    shared.wait(theirs, rounds_done=1)
    next_of_theirs = shared.submit(ENDLESS | {"branch": "main"})
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: student.post("/experiments", json=ENDLESS), range(8)))
    assert sorted(answer.status_code for answer in answers) == [202] * 3 + [429] * 5
    own = [answer.json() for answer in answers if answer.is_success]
    assert {one["submitted_by"] for one in own} == {"submit"}
    assert student.post(f"/experiments/{own[0]['id']}/cancel").json()["status"] == "cancelled"
    own.append(student.post("/experiments", json=ENDLESS | {"branch": "main"}).json())
    assert shared.get(f"/experiments/{next_of_theirs['id']}")["status"] == "queued", "not theirs to supersede"

    path = f"/experiments/{theirs['id']}"
    attempts = student.post(f"{path}/cancel"), student.patch(path, json={"name": "Mine"}), student.delete(path)
    assert [answer.status_code for answer in attempts] == [403] * 3
    assert {admin.delete(f"/experiments/{one['id']}").status_code for one in [*own, next_of_theirs, theirs]} == {204}


def test_each_token_has_idempotency_keys_of_its_own(shared):
    def submit(role):
        return shared.client(role).post("/experiments", json=TINY, headers={"Idempotency-Key": "1"}).json()

    first, second = submit("admin"), submit("submit")
    assert (first["submitted_by"], second["submitted_by"]) == ("admin", "submit")
    assert (submit("admin")["id"], submit("submit")["id"]) == (first["id"], second["id"])
    assert [shared.wait(one)["status"] for one in (first, second)] == ["finished"] * 2


def test_only_allowed_host_names_are_answered_and_every_answer_has_security_headers(shared):
    for host, status in {"lab.example:80": 200, "LAB.example": 200, "other.example": 400}.items():
        assert shared.api.get("/health", headers={"Host": host}).status_code == status
    for path in ("/", "/api/v1/experiments", "/api/v1/nothing"):
        headers = shared.client(None).get(shared.address + path).headers
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"
    assert headers["cache-control"] == "no-store"


def test_no_secret_is_stored_logged_exported_or_shown(shared, tmp_path):
    token = shared.tokens["admin"]
    shared.measure(TINY)
    misplaced = shared.api.post("/experiments", json={"algorithm": token}).text
    shared.api.get(f"/experiments/{token}")
    assert shared.cli("backup", tmp_path / "backup").returncode == 0
    database = subprocess.run(["pg_restore", "--file=-", tmp_path / "backup"], capture_output=True, text=True).stdout
    assert "tokens" in database
    logs = [file.read_text() for file in (shared.log, *shared.folder.glob("**/*.log"))]
    passwords = [httpx.URL(file.read_text()).password for file in (shared.folder / "data/join").iterdir()]
    commands = [" ".join(process.cmdline()) for process in shared.family() if process.status() != "zombie"]
    for text in (misplaced, database, shared.api.get("/export").text, *logs, *commands):
        assert not any(secret in text for secret in (*shared.tokens.values(), *passwords))
    last = json_lines(shared.log)[-1]
    assert (last["path"], last["status"], last["caller"]) == ("/api/v1/experiments/***", 422, "admin")


def test_a_host_name_on_loopback_asks_for_tokens_and_public_reading_allows_only_that(tmp_path):
    with Instance(tmp_path, "--no-worker", public_url="https://lab.example:8443/", public_read=True) as proxied:
        assert proxied.get("/session") == {"login_required": True, "role": "read", "name": None, "revoked": False}
        assert proxied.get("/experiments")["items"] == []
        assert proxied.api.post("/experiments", json=TINY).status_code == 401
        made = proxied.cli("token", "create", "class")
        assert "https://lab.example:8443/sign-in#" in made.stderr
        # What a proxy may send: the browser's Host, that without its port, or its own.
        for host in ("lab.example:8443", "lab.example", "127.0.0.1:8000"):
            by_tls = {"Host": host, "Origin": "https://lab.example:8443"}
            answer = proxied.api.post("/session", json={"token": made.stdout}, headers=by_tls)
            assert "; Secure" in answer.headers["set-cookie"]
        for origin in ("https://lab.example", "http://lab.example:8443"):
            assert proxied.api.get("/session", headers={"Origin": origin}).status_code == 403
        admin = {"Authorization": f"Bearer {proxied.cli('token', 'create', 'me', '--role', 'admin').stdout.strip()}"}
        stored = proxied.api.post("/import", content="threads,time_ms\n1,5\n", headers=admin).json()["imported"][0][
            "id"
        ]
        assert proxied.get(f"/experiments/{stored}/link") == {"url": f"https://lab.example:8443/experiments/{stored}"}


def test_an_abandoned_upload_is_logged_as_a_refusal(shared):
    url, before = httpx.URL(shared.address), len(json_lines(shared.log))
    for path in ("experiments", "import"):
        with socket.create_connection((url.host, url.port)) as connection:
            headers = f"Host: localhost\r\nAuthorization: Bearer {shared.tokens['admin']}\r\nContent-Length: 100"
            connection.sendall(f"POST /api/v1/{path} HTTP/1.1\r\n{headers}\r\n\r\nhalf".encode())
    logged = wait_for(lambda: len(lines := json_lines(shared.log)[before:]) >= 2 and lines)
    assert [(line["level"], line.get("status")) for line in logged] == [("INFO", 400)] * 2


def test_loopback_needs_no_login(instance):
    assert instance.get("/session") == {"login_required": False, "role": "admin", "name": None, "revoked": False}
    assert "tokens and their limits have no effect" in instance.cli("token", "create", "idle").stderr


@pytest.mark.parametrize("written", ["a.example,::1", " A.example:8000, [::1]:80 ", "https://a.example/ [::1],"])
def test_allowed_hosts_are_read_as_people_write_them(written):
    assert Settings(allowed_hosts=written, public_url=None).host_names == ["a.example", "::1"]


@given(st.text(st.characters(min_codepoint=33, exclude_categories=["Z", "C"], exclude_characters="/"), min_size=1))
def test_a_password_in_a_url_is_redacted(password):
    assert redact(f"at redis://:{password}@host:1/0 failed") == "at redis://:***@host:1/0 failed"
