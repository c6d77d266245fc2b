"""What this installation has and lacks, what each absence costs, and what mends it."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pkbench import paths
from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import Catalogue
from pkbench.embedded.servers import find_program
from pkbench.errors import UnavailableError
from pkbench.plugins.store import OUR_IMPLEMENTATIONS
from pkbench.settings import Settings


@dataclass(frozen=True)
class Need:
    name: str
    # What does not work without it.
    cost: str
    # What follows `apt install` and `dnf install`.
    apt: str = ""
    dnf: str = ""
    rebuild: bool = False
    # Whether nothing can be measured without it.
    essential: bool = False


@dataclass(frozen=True)
class Finding:
    need: Need
    present: bool
    detail: str


_NOTHING = "nothing can be measured"
_ONE_PROCESS = "cases with more than one process cannot run"

_BINARY = Need(
    "binary",
    _NOTHING,
    apt="g++ libgmp-dev libssl-dev nlohmann-json3-dev",
    dnf="gcc-c++ gmp-devel openssl-devel json-devel",
    rebuild=True,
    essential=True,
)
_STOPWATCH = Need("stopwatch", _NOTHING, rebuild=True, essential=True)
_DASHBOARD = Need("dashboard", "there is only the API and the CLI", "nodejs npm", "nodejs npm", rebuild=True)
_POSTGRES = Need(
    "PostgreSQL",
    f"{_NOTHING}, unless PKBENCH_DATABASE_URL names a server",
    apt="postgresql",
    dnf="postgresql-server postgresql-contrib",
    essential=True,
)
_REDIS = Need("Redis", f"{_NOTHING}, unless PKBENCH_BROKER_URL names a server", "redis-server", "redis", essential=True)
_SETPRIV = Need("setpriv", "root cannot start PostgreSQL", "util-linux", "util-linux", essential=True)
# Fedora keeps MPI off PATH until its module is loaded.
_MPI = Need("MPI", _ONE_PROCESS, "libopenmpi-dev openmpi-bin", "openmpi-devel && module load mpi", rebuild=True)
_MPIRUN = Need("mpirun", _ONE_PROCESS, "openmpi-bin", "openmpi && module load mpi")
_PG_DUMP = Need("pg_dump", "`pkbench backup` and `restore` do not work", "postgresql-client", "postgresql")
_GIT = Need("git", "your own programs cannot be measured by revision", "git", "git")
_PDFLATEX = Need(
    "pdflatex",
    "a report is still written, but cannot be typeset here",
    apt="texlive-latex-base texlive-latex-recommended texlive-pictures lmodern",
    dnf="texlive-collection-latexrecommended texlive-pgfplots",
)
# By implementation. The others come with the binary, or with the Python packages that build it.
_PEER_PACKAGES = {
    "libsecp256k1": ("libsecp256k1-dev", "libsecp256k1-devel"),
    "libsodium": ("libsodium-dev", "libsodium-devel"),
}


def examine(settings: Settings) -> Iterator[Finding]:
    yield from _native(settings.native_binary)
    yield _file(_STOPWATCH, paths.STOPWATCH)
    yield _file(_DASHBOARD, paths.UI_DIR / "index.html")
    yield _given(_POSTGRES, "PKBENCH_DATABASE_URL") if settings.database_url else _program(_POSTGRES, "initdb")
    if os.geteuid() == 0 and not settings.database_url:
        yield _program(_SETPRIV, "setpriv")
    yield _given(_REDIS, "PKBENCH_BROKER_URL") if settings.broker_url else _program(_REDIS, "redis-server")
    yield from (_program(need, need.name) for need in (_PG_DUMP, _GIT, _PDFLATEX))


def remedy(need: Need) -> Iterator[str]:
    """The steps to take, with the command of this system's package manager, or of each if it has none of them."""
    commands = {"apt": f"sudo apt install {need.apt}", "dnf": f"sudo dnf install {need.dnf}"}
    if need.apt:
        yield from [commands[manager] for manager in commands if shutil.which(manager)] or commands.values()
    if need.rebuild:
        yield f"build again: {_rebuild_command()}"


def _rebuild_command() -> str:
    if not paths.INSTALLED:
        return "rm -r build && ./run"
    # Both installers would otherwise reuse the wheel that they built before.
    if (Path(sys.prefix) / "uv-receipt.toml").exists():
        return "uv tool install --reinstall --no-cache SOURCE, with a clone's path or git URL"
    return "pip install --force-reinstall --no-deps --no-cache-dir SOURCE, with a clone's path or git URL"


def _native(binary: Path) -> Iterator[Finding]:
    try:
        catalogue = describe(binary)
    except UnavailableError as error:
        yield Finding(_BINARY, False, str(error))
        return
    libraries = catalogue.build.libraries
    yield Finding(_BINARY, True, f"{binary} ({catalogue.build.compiler}, GMP {libraries['gmp']})")
    yield from _peers(catalogue)
    if mpi := libraries.get("mpi"):
        yield Finding(_MPI, True, mpi)
        yield _mpirun(mpi)
    else:
        yield Finding(_MPI, False, "none was found at build time")


def _peers(catalogue: Catalogue) -> Iterator[Finding]:
    choices = [choice for algorithm in catalogue.algorithms for choice in algorithm.implementations]
    # A library is there if it has any algorithm.
    usable = {choice.value for choice in choices if choice.unavailable is None}
    reasons = {str(choice.value): None if choice.value in usable else choice.unavailable for choice in choices}
    for name, reason in reasons.items():
        if name not in OUR_IMPLEMENTATIONS:
            apt, dnf = _PEER_PACKAGES.get(name, ("", ""))
            need = Need(name, f"`implementation: {name}` is left out of sweeps", apt, dnf, rebuild=bool(apt))
            yield Finding(need, reason is None, reason or "built in")


def _mpirun(built_with: str) -> Finding:
    """Checks that mpirun matches the build's MPI, since another's launcher would start separate copies of rank 0."""
    found = _program(_MPIRUN, "mpirun")
    if not found.present:
        return found
    majors = [re.search(r"Open ?(?:MPI|RTE)\)? v?(\d+)", text) for text in (built_with, found.detail)]
    if majors[0] and majors[1] and majors[0][1] == majors[1][1]:
        return found
    detail = f"{found.detail} does not match the build's {built_with}; both must be one major version of Open MPI"
    return Finding(_MPIRUN, False, f"{detail}, so put that one first on PATH")


def _file(need: Need, path: Path) -> Finding:
    return Finding(need, True, str(path)) if path.is_file() else Finding(need, False, f"there is no {path}")


def _given(need: Need, setting: str) -> Finding:
    # The URL may hold a password, so it is not shown.
    return Finding(need, True, f"the server at {setting} (not contacted)")


def _program(need: Need, name: str) -> Finding:
    try:
        program = find_program(name)
        answer = subprocess.run([program, "--version"], capture_output=True, text=True, errors="replace", timeout=30)
    except UnavailableError:
        return Finding(need, False, f"{name} is not on PATH")
    except (OSError, subprocess.TimeoutExpired) as error:
        return Finding(need, False, f"{name} does not run: {error}")
    first_line = (answer.stdout or answer.stderr).strip().partition("\n")[0].partition(" sha=")[0]
    if answer.returncode != 0:
        return Finding(need, False, f"{program} does not run: {first_line}")
    return Finding(need, True, f"{program} ({first_line})")
