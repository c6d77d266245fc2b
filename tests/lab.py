"""An installation whose every part is a process of its own, so that each can be stopped, killed and started again."""

import json
import signal
import socket
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import psutil
import redis

from pkbench import db
from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.postgres import postgres_url, running_postgres
from pkbench.embedded.redis import redis_url, running_redis
from pkbench.embedded.supervised import Supervised
from pkbench.embedded.worker import READY_LINE
from tests.instance import PKBENCH, Instance, Json, environment_for


def free_port() -> int:
    """The one after it is free too."""
    while True:
        with socket.create_server(("127.0.0.1", 0)) as first, socket.socket() as second:
            port: int = first.getsockname()[1]
            if second.connect_ex(("127.0.0.1", port + 1)):
                return port


def start_worker(log: Path, environment: dict[str, str]) -> Supervised:
    ending = {"stop_by": signal.SIGTERM, "if_orphaned": signal.SIGKILL}
    worker = Supervised("A worker", [*PKBENCH, "worker"], log, **ending, grace_s=20, env=environment)
    worker.wait_until(lambda: READY_LINE in log.read_text())
    return worker


def json_lines(log: Path) -> list[Json]:
    return [json.loads(line) for line in log.read_text().splitlines() if line.startswith("{")]


class Lab:
    def __init__(self, root: Path, **settings: object) -> None:
        self.root = root
        folder = DataDir(root / "servers")
        with ExitStack() as stack:
            lock, sockets = stack.enter_context(folder.owned()), stack.enter_context(folder.sockets())
            self.postgres = stack.enter_context(running_postgres(folder.postgres, sockets, root / "postgres.log", lock))
            self.redis = stack.enter_context(running_redis(sockets, root / "redis.log", lock))
            urls = {"database_url": postgres_url(sockets), "broker_url": redis_url(sockets)}
            self.settings = {"lease_seconds": 3, "log_level": "info", **urls, **settings}
            self.broker = redis.Redis(unix_socket_path=str(sockets / "redis.sock"))
            self.engine = db.connect(urls["database_url"])
            self.sessions = db.sessions_of(self.engine)
            stack.callback(self.engine.dispose)
            self._port = free_port()
            self.server = self._start_server()
            stack.callback(lambda: self.server.__exit__())
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _start_server(self) -> Instance:
        return Instance(self.root, "--no-worker", f"--port={self._port}", **self.settings)

    def restart_server(self) -> None:
        self.server.__exit__()
        self.server = self._start_server()

    def worker(self, machine: str = "first", **settings: object) -> Supervised:
        """Each machine has a lock of its own, as if on a host of its own."""
        own = {"machine_name": machine, "lock_file": self.root / f"{machine}.lock", "data_dir": self.root / machine}
        return start_worker(self.root / f"{machine}.log", environment_for(self.root, **self.settings | own | settings))

    def strays(self) -> list[psutil.Process]:
        """Whatever one of its workers has started and is still there, whoever its parent is by now."""
        marked = (
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("PKBENCH_LOCK_FILE", "").startswith(f"{self.root}/")
        )
        return [process for process in marked if process.pid != self.server.process.pid]
