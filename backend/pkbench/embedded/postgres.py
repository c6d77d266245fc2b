"""A private PostgreSQL, reachable through a socket in a folder of mode 0700."""

import os
import pwd
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pkbench import processes
from pkbench.embedded.servers import find_program
from pkbench.embedded.sharing import Door
from pkbench.embedded.supervised import Supervised
from pkbench.errors import UnavailableError

_USER = "pkbench"
_PORT = 5432
_SETTINGS: dict[str, object] = {"listen_addresses": "", "shared_buffers": "64MB", "jit": "off", "timezone": "UTC"}


def postgres_url(sockets: Path, door: Door | None = None) -> str:
    return f"postgresql://{_USER}@/postgres?host={sockets}&port={door.port if door else _PORT}"


def postgres_program(name: str) -> Path:
    """The one beside the server, so that their versions agree, or else any."""
    with suppress(UnavailableError):
        if (beside := find_program("initdb").resolve().with_name(name)).exists():
            return beside
    return find_program(name)


@contextmanager
def running_postgres(
    data: Path, sockets: Path, log: Path, keep_open: int, door: Door | None = None
) -> Iterator[Supervised]:
    """The server holds the descriptor `keep_open` until it has ended."""
    if data.exists():
        _check_version(data)
    else:
        _create(data)

    settings = _SETTINGS | {"unix_socket_directories": f'"{sockets}"', "port": _PORT}
    if door:
        (access := sockets / "pg_hba.conf").write_text("local all all trust\nhost all all all scram-sha-256\n")
        settings |= {"listen_addresses": door.host, "port": door.port, "hba_file": access}
    flags = (f"--{name}={value}" for name, value in settings.items())
    command = _unprivileged([str(postgres_program("postgres")), "-D", str(data), *flags])
    ending = {"stop_by": signal.SIGINT, "if_orphaned": signal.SIGINT}
    with Supervised("PostgreSQL", command, log, **ending, grace_s=30, pass_fds=[keep_open], cwd="/") as server:
        server.wait_until(lambda: _ready(data, server.process.pid))
        if door:
            _set_password(postgres_url(sockets, door), door.password)
        yield server


def _set_password(url: str, password: str) -> None:
    import psycopg  # Slow to load, and most starts have no use for it yet.

    with psycopg.connect(url) as connection:
        connection.pgconn.change_password(_USER.encode(), password.encode())


def _ready(data: Path, pid: int) -> bool:
    try:
        lines = (data / "postmaster.pid").read_text().splitlines()
    except FileNotFoundError:
        return False
    return len(lines) >= 8 and lines[0] == str(pid) and lines[7].strip() == "ready"


def _create(data: Path) -> None:
    # Under another name until it is whole, so that an interrupted first start leaves nothing half made.
    draft = data.with_name(f"{data.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(draft, nobody.pw_uid, nobody.pw_gid)
    options = ["--auth=trust", f"--username={_USER}", "--encoding=UTF8", "--locale=C.UTF-8"]
    command = _unprivileged([str(postgres_program("initdb")), "-D", str(draft), *options])
    initdb = processes.spawn(command, signal.SIGINT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd="/")
    _, complaint = initdb.communicate()
    if initdb.returncode != 0:
        raise UnavailableError(f"cannot create the database in {data}: {complaint.decode(errors='replace').strip()}")
    draft.rename(data)


def _check_version(data: Path) -> None:
    version_file = data / "PG_VERSION"
    if not version_file.is_file():
        raise UnavailableError(f"{data} is not a PostgreSQL data folder; move it away or set PKBENCH_DATA_DIR")
    stored = version_file.read_text().strip()
    banner = subprocess.run([postgres_program("postgres"), "--version"], capture_output=True, text=True).stdout
    installed = re.search(r"\d+", banner)
    if installed and installed[0] != stored:
        raise UnavailableError(
            f"{data} was written by PostgreSQL {stored}, but version {installed[0]} is installed. "
            f"Put version {stored} first on PATH, convert the folder with pg_upgrade, or set another PKBENCH_DATA_DIR"
        )


def _unprivileged(command: list[str]) -> list[str]:
    """PostgreSQL refuses to be root, so root runs it as nobody.

    It keeps the one capability that lets it reach its programs and data under a home of mode 0700.
    """
    if os.geteuid() != 0:
        return command
    nobody = pwd.getpwnam("nobody")
    identity = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
    reach = ["--inh-caps=+dac_override", "--ambient-caps=+dac_override", "--securebits=+no_setuid_fixup"]
    # Changing user clears the parent-death signal.
    return [str(find_program("setpriv")), *identity, *reach, "--pdeathsig=INT", *command]
