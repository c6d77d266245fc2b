"""A real `pkbench serve`, with its own PostgreSQL, Redis and worker, for tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import time

import httpx

from pkbench import processes

PKBENCH = [sys.executable, "-P", "-m", "pkbench"]


def wait_for(condition, timeout_s=60):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def environment_for(folder, **settings):
    """None of the user's own settings, so that a test can never reach their data."""
    own = {"data_dir": folder / "data", "lock_file": folder / "host.lock"} | settings
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PKBENCH_")}
    return inherited | {f"PKBENCH_{name.upper()}": str(value) for name, value in own.items()}


class Instance:
    def __init__(self, folder, *flags, **settings):
        """Settings are named without their PKBENCH_ prefix."""
        self.folder = folder
        self.environment = environment_for(folder, **settings)
        command = [*PKBENCH, "serve", "--port", "0", *flags]
        self.process = processes.spawn(command, signal.SIGTERM, env=self.environment, stdout=subprocess.PIPE)
        ready = re.search(r"http://\S+", self.process.stdout.readline().decode())
        assert ready, "pkbench serve did not start"
        self.address = ready[0]
        self.api = httpx.Client(base_url=f"{self.address}/api/v1", timeout=60, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()
        processes.stop(self.process, grace_s=30)
        self.process.stdout.close()

    def get(self, path, **params):
        response = self.api.get(path, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    def submit(self, spec):
        response = self.api.post("/experiments", json=spec)
        assert response.status_code == 202, response.text
        return response.json()

    def wait(self, experiment, rounds_done=None, timeout_s=150):
        """Until it has ended, or has come as far as `rounds_done`."""

        def reached():
            found = self.get(f"/experiments/{experiment['id']}")
            if rounds_done and found["rounds_done"] >= rounds_done:
                return found
            ended = found["status"] not in ("queued", "running")
            assert not (ended and rounds_done), found["error"]
            return ended and found

        return wait_for(reached, timeout_s)

    def measure(self, spec):
        """Runs a spec to its end."""
        return self.wait(self.submit(spec))

    def results(self, experiment, **params):
        return self.get(f"/experiments/{experiment['id']}/results", **params)

    def cli(self, *arguments, **options):
        command = [*PKBENCH, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, **options)
