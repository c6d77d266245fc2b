"""A real `pkbench serve`, with its own PostgreSQL, Redis and worker, for tests and benchmarks."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

import httpx
import psutil

from pkbench import processes
from pkbench.embedded.data_dir import DataDir

type Json = dict[str, Any]

PKBENCH = [sys.executable, "-P", "-m", "pkbench"]


def wait_for[T](condition: Callable[[], T | None], timeout_s: float = 60, every_s: float = 0.05) -> T:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(every_s)
    return value


def alive(family: list[psutil.Process], name: str | None = None) -> list[psutil.Process]:
    def counts(process: psutil.Process) -> bool:
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE and name in (None, process.name())
        except psutil.NoSuchProcess:
            return False

    return list(filter(counts, family))


def environment_for(folder: Path, **settings: object) -> dict[str, str]:
    """None of the user's own settings, so that a test can never reach their data."""
    own = {"data_dir": folder / "data", "lock_file": folder / "host.lock"} | settings
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PKBENCH_")}
    return inherited | _variables(own)


def _variables(settings: Mapping[str, object]) -> dict[str, str]:
    return {f"PKBENCH_{name.upper()}": str(value) for name, value in settings.items()}


class Instance:
    def __init__(self, folder: Path, *flags: str, **settings: object) -> None:
        """Settings are named without their PKBENCH_ prefix."""
        self.folder = folder
        self.environment = environment_for(folder, **settings)
        command = [*PKBENCH, "serve", "--port", "0", *flags]
        self.log = folder / "server.log"
        folder.mkdir(exist_ok=True)
        with self.log.open("ab") as stderr:
            self.process = processes.spawn(
                command, signal.SIGTERM, env=self.environment, stdout=subprocess.PIPE, stderr=stderr
            )
        assert self.process.stdout
        self.greeting = os.read(self.process.stdout.fileno(), 2**16).decode()
        ready = re.search(r"http://\S+", self.greeting)
        assert ready, self.log.read_text()
        self.address = ready[0]
        self.api = httpx.Client(base_url=f"{self.address}/api/v1", timeout=60, trust_env=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.api.close()
        processes.stop(self.process, grace_s=30)
        self.process.communicate()

    @property
    def database_url(self) -> str:
        running = DataDir(self.folder / "data").running()
        assert running
        assert running.database_url
        return running.database_url

    def family(self) -> list[psutil.Process]:
        """The server and all of its descendants."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]

    def ranks(self, count: int) -> list[psutil.Process]:
        """Waits until the binary runs that many times at once."""
        return wait_for(lambda: found if len(found := alive(self.family(), "pkbench-native")) == count else None)

    def get(self, path: str, **params: Any) -> Any:
        response = self.api.get(path, params=params)
        assert response.status_code == 200, response.text
        return response.json()

    def submit(self, spec: Json) -> Json:
        response = self.api.post("/experiments", json=spec)
        assert response.status_code == 202, response.text
        return dict(response.json())

    def wait(
        self, experiment: Json, rounds_done: int | None = None, timeout_s: float = 150, every_s: float = 0.1
    ) -> Json:
        """Until it has ended, or has come as far as `rounds_done`."""

        def reached() -> Json | None:
            found: Json = self.get(f"/experiments/{experiment['id']}")
            if rounds_done and found["rounds_done"] >= rounds_done:
                return found
            ended = found["status"] not in ("queued", "running")
            assert not (ended and rounds_done), found["error"]
            return found if ended else None

        return wait_for(reached, timeout_s, every_s)

    def measure(self, spec: Json) -> Json:
        """Runs a spec to its end."""
        return self.wait(self.submit(spec))

    def results(self, experiment: Json, **params: Any) -> list[Json]:
        return list(self.get(f"/experiments/{experiment['id']}/results", **params))

    def cli(self, *arguments: object, input: str | None = None, **settings: object) -> subprocess.CompletedProcess[str]:
        command, environment = [*PKBENCH, *map(str, arguments)], self.environment | _variables(settings)
        return subprocess.run(command, env=environment, input=input, capture_output=True, text=True)
