"""Reads the hosts that ranks may run on, from a file in Open MPI's format."""

import re
from functools import cache
from pathlib import Path

from pkbench.documents import decode_text
from pkbench.errors import BadInputError
from pkbench.machines.schemas import MpiHost

_NAME = re.compile(r"\w[\w.-]*", re.ASCII)
_COUNT = re.compile(r"(slots|max[_-]slots)=([1-9][0-9]{0,5})")


# Read once in a worker's life, since its hosts are part of what machine it is.
@cache
def read_hostfile(path: Path | None) -> tuple[MpiHost, ...]:
    if path is None:
        return ()
    try:
        lines = decode_text(path.read_bytes()).splitlines()
    except (OSError, BadInputError) as error:
        raise _refusal(f"{path}: {getattr(error, 'strerror', error)}") from None
    hosts: list[MpiHost] = []
    for number, line in enumerate(lines, start=1):
        if words := re.sub(r"\s*=\s*", "=", line.partition("#")[0]).split():
            try:
                hosts.append(_read_host(words, hosts))
            except ValueError as error:
                raise _refusal(f"{path}, line {number}: {error}") from None
    if not hosts:
        raise _refusal(f"{path} names no host")
    return tuple(hosts)


def _read_host(words: list[str], earlier: list[MpiHost]) -> MpiHost:
    name, *fields = words
    if "@" in name:
        raise ValueError("Open MPI 4 takes no user on its command line; name the user in ~/.ssh/config")
    if not _NAME.fullmatch(name):
        raise ValueError(f"{name[:80]!r} is not a host name; a line reads like `node1 slots=8`")
    if any(host.name == name for host in earlier):
        raise ValueError(f"{name} is there twice; give it one line, with all of its slots")
    counts = {}
    for field in fields:
        if not (count := _COUNT.fullmatch(field)):
            raise ValueError(f"{field[:80]!r} is not slots=N, with N from 1 to 999999")
        counts[count[1]] = int(count[2])
    # Open MPI would count the cores when it gets there, but efficiency must be known without asking the host.
    if "slots" not in counts:
        raise ValueError(f"{name} needs slots=N, the number of its CPUs to use")
    return MpiHost(name=name, slots=counts["slots"])


def _refusal(message: str) -> BadInputError:
    return BadInputError(message, "PKBENCH_MPI_HOSTFILE")
