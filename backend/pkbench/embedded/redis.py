"""A private Redis. It saves nothing: the sweeper calls the workers again for whatever waits in PostgreSQL."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pkbench.embedded.servers import find_program
from pkbench.embedded.sharing import Door
from pkbench.embedded.supervised import Supervised

_SOCKET = "redis.sock"


def redis_url(sockets: Path, door: Door | None = None) -> str:
    return f"redis+socket://{f':{door.password}@' if door else ''}{sockets / _SOCKET}"


@contextmanager
def running_redis(sockets: Path, log: Path, keep_open: int, door: Door | None = None) -> Iterator[Supervised]:
    """The server holds the descriptor `keep_open` until it has ended."""
    socket, configuration = sockets / _SOCKET, sockets / "redis.conf"
    socket.unlink(missing_ok=True)
    settings = {"port": 0, "unixsocket": socket, "save": "", "maxmemory-policy": "noeviction", "hz": 1}
    if door:
        settings |= {"bind": door.host, "port": door.port, "requirepass": door.password}
    # In a file, since every user of the host can read a command line.
    configuration.write_text("".join(f'{name} "{value}"\n' for name, value in settings.items()))
    command = [str(find_program("redis-server")), str(configuration)]
    ending = {"stop_by": signal.SIGKILL, "if_orphaned": signal.SIGKILL}
    with Supervised("Redis", command, log, **ending, grace_s=5, pass_fds=[keep_open], cwd=sockets) as server:
        server.wait_until(socket.exists)
        yield server
