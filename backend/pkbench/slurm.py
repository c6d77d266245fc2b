"""The Slurm job that this process is part of, if any, as Slurm's own variables and commands describe it."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from functools import cache

from pkbench.errors import BadInputError, UnavailableError

# A busy controller is slow to answer, and a node may run its prolog before the first step.
_ANSWER_TIMEOUT_S = 300
# The time that is left for saving is a tenth of the job's, within these bounds.
_LEAST_MARGIN_S, _MOST_MARGIN_S = 20, 120
# How the job or the present step lays out its tasks. srun would lay out ours alike, each on a part of its node.
_TASK_LAYOUT = re.compile(
    r"(SLURM|SRUN)_(NPROCS|NTASKS\w*|(CPUS|TRES)_PER_TASK|(CPU|MEM)_BIND\w*|DISTRIBUTION|EXACT|EXCLUSIVE|LABELIO)"
)


class _NotRunningError(BadInputError):
    """The job has ended, or is being ended."""


def job_id() -> str | None:
    return os.environ.get("SLURM_JOB_ID") or None


@cache
def nodes() -> list[str]:
    """The names of the job's nodes."""
    return ask(["scontrol", "show", "hostnames", _job_field("%N")]).split()


def own_node() -> str | None:
    """The node that this process runs on. None on the login node, where salloc starts its shell."""
    name = os.environ.get("SLURMD_NODENAME")
    return name if name in nodes() else None


def with_whole_nodes() -> list[str]:
    """Words to put before srun or mpirun, so that its step has all of the job's CPUs, beside any other step."""
    if not job_id():
        return []
    unset = [word for name in sorted(os.environ) if _TASK_LAYOUT.fullmatch(name) for word in ("-u", name)]
    return ["env", *unset, "SLURM_OVERLAP=1", "SLURM_EXPORT_ENV=ALL"]


def srun(on: Sequence[str], *words: str) -> list[str]:
    """Runs one task on each of these nodes. Without binding, a task has the job's CPUs there, as mpirun's ranks do."""
    where = [f"--nodes={len(on)}", f"--ntasks={len(on)}", "--ntasks-per-node=1", f"--nodelist={','.join(on)}"]
    return [*with_whole_nodes(), "srun", *where, "--cpu-bind=none", "--mpi=none", *words]


def leave_login_node(command: Sequence[str]) -> None:
    """In salloc's shell, runs the command on the job's first node in place of this process. Elsewhere it returns."""
    if job_id() and not own_node():
        # Otherwise srun answers the first Ctrl-C with a status line.
        moved = srun(nodes()[:1], "--disable-status", *command)
        os.execvp(moved[0], moved)


def stop_time() -> float | None:
    """When to stop measuring, in seconds since 1970, so that all is saved before the job's time limit."""
    return ahead_of(_job_field("%e"), time.time()) if job_id() else None


def is_ending() -> bool:
    """Whether the job is cancelled or past its limit. Slurm then refuses or ends its steps before any signal comes."""
    try:
        return bool(job_id()) and (end := _job_field("%e")).isdigit() and int(end) <= time.time()
    except _NotRunningError:
        return True
    except UnavailableError:
        return False


def ahead_of(end: str, now: float) -> float | None:
    """`end` is squeue's, which is a word if the job has no limit."""
    if not end.isdigit():
        return None
    return int(end) - min(max((int(end) - now) / 10, _LEAST_MARGIN_S), _MOST_MARGIN_S)


def ask(command: Sequence[str]) -> str:
    """What one of Slurm's commands prints."""
    # The user's preferences for squeue would filter or reshape its answer.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("SQUEUE_")}
    try:
        ended = subprocess.run(
            command,
            env=environment | {"SLURM_TIME_FORMAT": "%s"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_ANSWER_TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        raise UnavailableError(f"Slurm did not answer about job {job_id()} in {_ANSWER_TIMEOUT_S} s") from None
    if ended.returncode:
        raise UnavailableError(f"Slurm cannot describe job {job_id()}: {ended.stderr.strip()}")
    return ended.stdout


def _job_field(field: str) -> str:
    if not all(map(shutil.which, ("squeue", "scontrol", "srun"))):
        problem = "is set, but squeue, scontrol and srun are not all on PATH; unset it to measure on this host alone"
        raise BadInputError(problem, "SLURM_JOB_ID")
    # The id of one task of an array also stands for all the others.
    lines = ask(["squeue", "--noheader", "--all", "--states=RUNNING", f"--jobs={job_id()}", f"--format=%A {field}"])
    if not (found := re.search(rf"^{re.escape(str(job_id()))} (.+)$", lines, re.MULTILINE)):
        raise _NotRunningError(f"job {job_id()} is not running; leave its shell, or unset this", "SLURM_JOB_ID")
    return found[1]
