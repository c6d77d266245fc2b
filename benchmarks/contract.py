"""Schemathesis against the OpenAPI document, on a server that asks for tokens: contract.py [OPTIONS OF ITS RUN]."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.lab import Lab

SPEC = {"algorithm": "rsa", "key_bits": 128, "message_length": 5, "threads": 2, "rounds": 1}
# Routes that only read are given what is there, since a random id never is.
_CONFIGURATION = """
[[operations]]
include-method = "GET"
[operations.parameters]
"path.experiment_id" = "{gate}"
"path.name" = "anagreh"
"path.number" = 2

[[operations]]
include-path = "/api/v1/comparison"
parameters = {{ "query.experiment" = ["{gate}", "{experiment}"] }}

[[operations]]
include-path-regex = "/history$"
parameters = {{ "query.phase" = "encrypt" }}
"""
_LEFT_OUT = (
    # The schema cannot say which algorithms and values the catalogue allows.
    "positive_data_acceptance",
    # A spec is read as people write it: "2" is a number, and an unknown query parameter is ignored.
    "negative_data_rejection",
)


def check_contract(root: Path, *options: str) -> subprocess.CompletedProcess[str]:
    with Lab(root, allowed_hosts="lab.example", waiting_limit=10_000, log_level="warning") as lab:
        token = lab.server.cli("token", "create", "fuzzer", "--role=admin").stdout.strip()
        lab.server.api.headers["Authorization"] = bearer = f"Bearer {token}"
        # No worker stays, so that the specs that it makes up are never run.
        with lab.worker():
            experiment = lab.server.measure(SPEC)
            gate = lab.server.api.post("/gates?calibrate=true", json=SPEC).json()
            lab.server.wait(gate, rounds_done=2)
        lab.server.api.post(f"/experiments/{gate['id']}/cancel")
        (root / "schemathesis.toml").write_text(_CONFIGURATION.format(experiment=experiment["id"], gate=gate["id"]))
        command = ["schemathesis", "run", f"{lab.server.address}/openapi.json", f"--header=Authorization: {bearer}"]
        settings = ["--seed=1", f"--exclude-checks={','.join(_LEFT_OUT)}", "--generation-database=none", *options]
        return subprocess.run([*command, *settings], cwd=root, stdout=subprocess.PIPE, text=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        run = check_contract(Path(folder), *sys.argv[1:])
        print(run.stdout, Path(folder, "server.log").read_text())
    sys.exit(run.returncode)
