"""Runs the manual's commands, specs and recipes. It is here because many of them need a server with programs."""

import os
import re
import shlex
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from pkbench import cli
from pkbench.settings import Settings
from pkbench_worker.programs.registry import load_registry
from tests.gated_program import git
from tests.instance import PKBENCH

ROOT = Path(__file__).parents[2]
REFERENCE = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# The guides' commands take minutes, so scripts/follow_guides.py runs them.
PAGES = [*REFERENCE, *sorted(ROOT.glob("docs/guides/*.md"))]
# scripts/check-install.sh, check-compose.sh and check-slurm.sh run the first kinds, and `./run test` is the rest.
NOT_RUN = re.compile(r"\b(apt|uv|pip|docker|podman|sudo|npm|SBATCH|benchmarks)\b|scripts/")
# In place of ./run and pkbench. What would never end is only parsed, and what would take minutes is cut short.
STAND_IN = f"""#!/bin/bash
case "${{1:-serve}} $*" in
  test*) exit ;;
  serve*|worker*) set -- "${{@:-serve}}" --help ;;
  measure*--preset*) set -- "$@" --estimate ;;
  measure*) set -- "$@" --rounds=1 --keygen=false ;;
esac
exec {shlex.join(PKBENCH)} "$@"
"""
CI_VARIABLES = {
    "CI_MERGE_REQUEST_DIFF_BASE_SHA": "base",
    **dict.fromkeys(["HEAD", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"], "doubled"),
    # The target branch's tip, and a merge with it. This commit does not build, so no recipe may measure it.
    **dict.fromkeys(["BASE", "CI_COMMIT_SHA"], "moved-on"),
    **dict.fromkeys(["GITHUB_SERVER_URL", "CI_JOB_URL"], "https://ci.example"),
    **dict.fromkeys(["GITHUB_HEAD_REF", "CI_COMMIT_REF_NAME", "GITHUB_REPOSITORY", "GITHUB_RUN_ID", "JOB_ID"], "x"),
    "GITHUB_STEP_SUMMARY": "summary.md",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def scripts_of(page):
    scripts = [block for block in blocks(page, "sh") if not NOT_RUN.search(block)]
    for document in map(yaml.safe_load, blocks(page, "yaml")):
        scripts += [step["run"] for job in document.get("jobs", {}).values() for step in job["steps"] if "run" in step]
        scripts += document.get("speed", {}).get("script", [])
    return scripts


@pytest.fixture(scope="module")
def checkout(programs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("run", "pkbench"):
        (folder / name).write_text(STAND_IN)
        (folder / name).chmod(0o755)
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name in ("build", "scripts"):
        (folder / name).mkdir()
    (folder / "build/native").symlink_to(ROOT / "build/native")
    (folder / "scripts/toolchain.sh").touch()  # The tests have it on PATH already.
    (folder / "join").mkdir()
    (folder / "hosts.txt").write_text("localhost slots=2\n")
    for name in ("spec.yaml", "speed.yaml"):
        (folder / name).write_text("algorithm: worker\n")
    git(programs / "repository", "branch", "--force", "my-branch", "doubled")
    git(programs / "repository", "tag", "--force", "main", "base")
    tip = git(programs / "repository", "commit-tree", "-p", "base", "-m", "moved on", "broken^{tree}")
    git(programs / "repository", "tag", "--force", "moved-on", tip)
    return folder


@pytest.mark.parametrize("page", list(filter(scripts_of, REFERENCE)), ids=lambda page: page.name)
def test_its_commands_run(page, lab, checkout):
    own = {"PATH": f"{checkout}:{os.environ['PATH']}", "PKBENCH_SERVER": lab.address, "no_proxy": "127.0.0.1"}
    environment = {**lab.environment, **CI_VARIABLES, **own}
    environment.pop("PKBENCH_PROGRAMS_DIR")
    for script in scripts_of(page):
        run = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=checkout, env=environment, capture_output=True, text=True
        )
        # Each gate is given a slow commit.
        expected = 1 if re.search(r"\bgate|/gates\b", script) else 0
        assert run.returncode == expected, f"{script}\n{run.stdout[-1000:]}\n{run.stderr[-1000:]}"


def test_the_curl_recipe_rides_out_a_server_that_is_briefly_unavailable(tmp_path):
    replies = [(202, '{"id": "1"}'), (503, '{"detail": "restarting"}'), (200, '{"exit_code": 3}'), (200, "summary")]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = replies.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

        do_POST = do_GET  # noqa: N815

    [recipe] = (block for block in blocks(ROOT / "docs/ci.md", "sh") if "curl" in block)
    (tmp_path / "speed.yaml").write_text("algorithm: worker")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        own = {"PKBENCH_SERVER": f"http://127.0.0.1:{server.server_port}", "no_proxy": "127.0.0.1"}
        run = subprocess.run(["sh", "-c", recipe], cwd=tmp_path, env=os.environ | own, capture_output=True, text=True)
        server.shutdown()
    assert (run.returncode, run.stdout, replies) == (3, "summary", [])


def test_its_specs_and_manifests_are_valid(lab, tmp_path):
    documents = [(block, yaml.safe_load(block)) for page in PAGES for block in blocks(page, "yaml")]
    specs, manifests = ([block for block, fields in documents if key in fields] for key in ("algorithm", "command"))
    assert specs
    assert manifests
    for spec in specs:
        assert lab.api.post("/experiments/preview", content=spec).json().get("case_count"), spec
    for manifest in manifests:
        (tmp_path / "shown.yaml").write_text(manifest)
        assert load_registry(tmp_path, []).broken == []
    for table in (block for page in PAGES for block in blocks(page, "csv")):
        assert lab.api.post("/import", content=table).is_success


def test_its_links_lead_somewhere():
    for page in PAGES:
        prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            titles = re.findall(r"^#+ (.+)", target.read_text(), re.MULTILINE) if anchor else [""]
            assert anchor in (re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles), (
                f"{page.name}: {anchor}"
            )


def test_it_names_every_setting_and_command():
    settings, commands = ((ROOT / "docs" / name).read_text() for name in ("settings.md", "cli.md"))
    assert [name for name in Settings.model_fields if f"`PKBENCH_{name.upper()}`" not in settings] == []
    app = cli.build_app()
    assert [
        one.name for one in (*app.registered_commands, *app.registered_groups) if f"`{one.name}" not in commands
    ] == []
