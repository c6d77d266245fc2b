"""A private PostgreSQL, reachable only through a socket in a folder of mode 0700."""

import os
import pwd
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pkbench import processes
from pkbench.embedded.servers import find_program, wait_until_ready
from pkbench.errors import UnavailableError

_USER = "pkbench"
_SETTINGS = {"listen_addresses": "", "shared_buffers": "64MB", "jit": "off", "timezone": "UTC"}


def postgres_url(sockets: Path) -> str:
    return f"postgresql://{_USER}@/postgres?host={sockets}&port=5432"


@contextmanager
def running_postgres(data: Path, sockets: Path, log: Path, keep_open: int) -> Iterator[str]:
    """Yields its URL. The server holds the descriptor `keep_open` until it has ended."""
    # Debian keeps the server's programs off PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    programs = find_program("initdb", debian).resolve().parent
    if data.exists():
        _check_version(programs, data)
    else:
        _create(programs, data)

    settings = _SETTINGS | {"unix_socket_directories": f'"{sockets}"'}
    command = [str(programs / "postgres"), "-D", str(data), "-p", "5432", *(f"--{k}={v}" for k, v in settings.items())]
    with log.open("wb") as output:
        server = processes.spawn(
            _unprivileged(command), signal.SIGINT, stdout=output, stderr=output, pass_fds=[keep_open], cwd="/"
        )
    try:
        wait_until_ready("PostgreSQL", server, log, lambda: _ready(data, server.pid))
        yield postgres_url(sockets)
    finally:
        processes.stop(server, grace_s=30, first=signal.SIGINT)


def _ready(data: Path, pid: int) -> bool:
    try:
        lines = (data / "postmaster.pid").read_text().splitlines()
    except FileNotFoundError:
        return False
    return len(lines) >= 8 and lines[0] == str(pid) and lines[7].strip() == "ready"


def _create(programs: Path, data: Path) -> None:
    # Under another name until it is whole, so that an interrupted first start leaves nothing half made.
    draft = data.with_name(f"{data.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(draft, nobody.pw_uid, nobody.pw_gid)
    options = ["--auth=trust", f"--username={_USER}", "--encoding=UTF8", "--locale=C.UTF-8"]
    command = _unprivileged([str(programs / "initdb"), "-D", str(draft), *options])
    initdb = processes.spawn(command, signal.SIGINT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd="/")
    _, complaint = initdb.communicate()
    if initdb.returncode != 0:
        raise UnavailableError(f"cannot create the database in {data}: {complaint.decode(errors='replace').strip()}")
    draft.rename(data)


def _check_version(programs: Path, data: Path) -> None:
    version_file = data / "PG_VERSION"
    if not version_file.is_file():
        raise UnavailableError(f"{data} is not a PostgreSQL data folder; move it away or set PKBENCH_DATA_DIR")
    stored = version_file.read_text().strip()
    banner = subprocess.run([programs / "postgres", "--version"], capture_output=True, text=True).stdout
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
