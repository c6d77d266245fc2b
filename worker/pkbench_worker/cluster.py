"""The hosts that this worker's cases run on: its own, those of its host file, or the nodes of its Slurm job."""

import re
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.machines.schemas import MpiHost
from pkbench.settings import Settings
from pkbench.specs.estimate import ranks_by_host
from pkbench_worker import hardware
from pkbench_worker.allocation import allocation_for
from pkbench_worker.binding import Binding, Host
from pkbench_worker.child import run_child
from pkbench_worker.digests import file_digest
from pkbench_worker.hostfile import read_hostfile
from pkbench_worker.mpirun import Mpirun, complaint
from pkbench_worker.sampling import CaseError

_SURVEY_TIMEOUT_S = 60
# In sh, since another host need not have Python. One line, so that those of several hosts do not mix.
_SURVEY = (
    'echo "host|$OMPI_COMM_WORLD_RANK|$(uname -n)|$(grep Cpus_allowed_list /proc/self/status)|"'
    f'$(sort -u {hardware.SIBLING_LISTS} 2>/dev/null)"|"'
    '$(for file; do (sha256sum <"$file") 2>/dev/null || echo missing -; done)'
)
_ANSWER = re.compile(r"^host\|(\d+)\|(.+)\|\w+:\s*([\d,-]+)\|(.*)\|(.*)$", re.MULTILINE)


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.mpirun = Mpirun(settings.mpi_options)
        allocation = allocation_for(settings)
        self._hosts = allocation.hosts if allocation else read_hostfile(settings.mpi_hostfile)
        self._own = socket.gethostname(), hardware.allowed_cpus(), hardware.usable_cores()

    def bind(self, case: Case, files: Sequence[Path], interrupted: Callable[[], bool]) -> Binding:
        """For one run. Raises CaseError unless each of its hosts answers, and has the same `files` as this one."""
        if case.processes == 1 or not self._hosts:
            name, cpus, usable_cores = self._own
            return Binding([Host(name, None, case.processes, cpus, usable_cores)], case.threads)
        counts = ranks_by_host(tuple(host.slots for host in self._hosts), case.processes, case.threads)
        used = [(host, ranks) for host, ranks in zip(self._hosts, counts, strict=True) if ranks]
        return Binding(self._survey(used, files, interrupted), case.threads)

    def has_own_cores_here(self, case: Case) -> bool:
        """Whether it stays on this host, with a core for each of its workers."""
        _, _, usable_cores = self._own
        return (case.processes == 1 or not self._hosts) and case.processes * case.threads <= usable_cores

    def _survey(
        self, used: list[tuple[MpiHost, int]], files: Sequence[Path], interrupted: Callable[[], bool]
    ) -> list[Host]:
        script = ["sh", "-c", _SURVEY, "sh", *map(str, files)]
        launch = Launch(command=self.mpirun.command([(host.name, script) for host, _ in used]))
        ended = run_child(launch, _SURVEY_TIMEOUT_S, interrupted)
        launch.stderr = ended.stderr
        if ended.failure:
            names = ", ".join(host.name for host, _ in used)
            raise CaseError(f"cannot start ranks on {names}: mpirun {complaint(ended)}", launch)
        answers = {int(rank): rest for rank, *rest in _ANSWER.findall(ended.stdout)}
        hosts: dict[str, Host] = {}
        for rank, (listed, ranks) in enumerate(used):
            if rank not in answers:
                raise CaseError(f"{listed.name} did not say what CPUs it has; is mpirun Open MPI's?", launch)
            name, allowed, siblings, digests = answers[rank]
            if name in hosts:
                raise CaseError(f"{hosts[name].address} and {listed.name} are both the host {name}", launch)
            for file, their in zip(files, digests.split()[::2], strict=True):
                if their != file_digest(file):
                    fault = "cannot read" if their == "missing" else "has another"
                    raise CaseError(f"{listed.name} {fault} {file}; every host needs the worker's own, there", launch)
            cpus = hardware.best_first(hardware.cpu_list(allowed), siblings.split())[: listed.slots]
            hosts[name] = Host(name, listed.name, ranks, cpus, len(cpus))
        return list(hosts.values())
