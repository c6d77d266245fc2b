"""Two hosts, near and far: network namespaces with names of their own, joined by a veth pair.

The namespaces are anonymous, so they clash with nothing and go when their last process does.
"""

import os
import shutil
import signal
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from pkbench import processes

# Stands in for ssh. Like sshd, far's shell is no descendant of the worker, so only MPI can end what it starts.
AGENT = """#!/bin/sh
host=$1 shell=$(dirname "$0")/$1.shell
shift
echo "Warning: Permanently added $host to the list of known hosts." >&2
[ -p "$shell" ] || { echo "connect to host $host: No route to host" >&2; exit 255; }
printf '( %s ) </dev/null >/dev/null 2>&1 &\\n' "$*" >"$shell"
"""


class TwoHosts:
    def __init__(self, folder: Path, far_shell: int) -> None:
        self.agent = folder / "agent"
        self._far_shell = far_shell

    def on_far(self, *command: object) -> str:
        entering = ["nsenter", "--target", str(self._far_shell), "--net", "--uts", "--mount"]
        return subprocess.check_output([*entering, *map(str, command)], text=True)

    def bytes_from_far(self) -> int:
        lines = Path(f"/proc/{self._far_shell}/net/dev").read_text().splitlines()
        return next(int(line.split()[9]) for line in lines if line.split()[0] == "far0:")

    def far_processes(self) -> list[psutil.Process]:
        """All but its shell."""
        far = _network_of(self._far_shell)
        return [one for one in psutil.process_iter() if one.pid != self._far_shell and _network_of(one.pid) == far]


def _network_of(pid: int) -> Path | None:
    try:
        return Path(f"/proc/{pid}/ns/net").readlink()
    except OSError:
        return None


@contextmanager
def two_hosts(folder: Path, far_cpu: int) -> Iterator[TwoHosts]:
    """Meanwhile the calling thread is on near, with all that it starts."""
    if missing := [tool for tool in ("ip", "nsenter", "unshare") if not shutil.which(tool)]:
        pytest.skip(f"two hosts need {', '.join(missing)}")
    trial = subprocess.run(["unshare", "--net", "--uts", "--mount", *_ip("link add type veth")], capture_output=True)
    if trial.returncode:
        pytest.skip(f"cannot make network namespaces: {trial.stderr.decode().strip()}")

    with ExitStack() as stack:
        for kind in ("net", "uts"):
            stack.callback(os.setns, stack.enter_context(Path(f"/proc/thread-self/ns/{kind}").open("rb")))
        os.unshare(os.CLONE_NEWNET | os.CLONE_NEWUTS)
        socket.sethostname("near")

        os.mkfifo(commands := folder / "far.shell")
        start = ["unshare", "--net", "--uts", "--mount", "taskset", "-c", str(far_cpu), "sh", "-c"]
        script = 'echo far >/proc/sys/kernel/hostname; echo up; exec sh <>"$0"'
        login = {"PATH": "/usr/bin:/bin", "HOME": str(folder)}
        shell = processes.spawn([*start, script, str(commands)], signal.SIGKILL, env=login, stdout=subprocess.PIPE)
        stack.enter_context(shell)
        stack.callback(shell.kill)
        assert shell.stdout.readline() == b"up\n"

        hosts = TwoHosts(folder, shell.pid)
        hosts.agent.write_text(AGENT)
        hosts.agent.chmod(0o755)
        subprocess.check_call(_ip(f"link add near0 type veth peer name far0 netns {shell.pid}"))
        for step in ("link set lo up", "address add 10.0.0.{number}/24 dev {name}0", "link set {name}0 up"):
            subprocess.check_call(_ip(step.format(name="near", number=1)))
            hosts.on_far(*_ip(step.format(name="far", number=2)))
        yield hosts


def _ip(arguments: str) -> list[str]:
    return ["ip", *arguments.split()]
