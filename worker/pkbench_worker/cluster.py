"""The hosts that this worker's cases run on: its own, those of its host file, or the nodes of its Slurm job."""

import math
import re
import socket
from collections.abc import Callable, Sequence
from pathlib import Path

from pkbench.catalogue.schema import PLACEMENT, SPREAD
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.machines.schemas import MpiHost
from pkbench.settings import Settings
from pkbench.specs.counts import Cores
from pkbench.specs.estimate import cores_of, ranks_by_host
from pkbench_worker import hardware, topology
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
    f'{topology.survey()}"|"'
    '$(for file; do (sha256sum <"$file") 2>/dev/null || echo missing -; done)'
)
_ANSWER = re.compile(r"^host\|(\d+)\|(.+)\|\w+:\s*([\d,-]+)\|(.*)\|(.*)$", re.MULTILINE)


class Cluster:
    def __init__(self, settings: Settings) -> None:
        self.mpirun = Mpirun(settings.mpi_options)
        allocation = allocation_for(settings)
        self._hosts = allocation.hosts if allocation else read_hostfile(settings.mpi_hostfile)
        # A practice cluster has several of Slurm's nodes on one host. Ranks that share a CPU there are flagged.
        self._may_repeat_hosts = allocation is not None
        self._name, self._cpus, self._cpu_time = socket.gethostname(), hardware.own_cpus(), hardware.cpu_time()

    @property
    def cores(self) -> Cores:
        return cores_of(math.ceil(self._cpu_time), [host.model_dump() for host in self._hosts])

    @property
    def can_spread(self) -> bool:
        return len({(cpu.socket, cpu.node) for cpu in self._cpus}) > 1

    def bind(
        self, case: Case, files: Sequence[Path], interrupted: Callable[[], bool], *, placed: bool = True
    ) -> Binding:
        """For one run. Raises CaseError unless each of its hosts answers, and has the same `files` as this one.

        `placed` is false for a program whose option `placement` is a parameter of its own.
        """
        spread = placed and case.options.get(PLACEMENT) == SPREAD
        if case.processes == 1 or not self._hosts:
            cpus = topology.in_order(self._cpus, spread=spread)
            hosts = [Host.placing(self._name, None, case.processes, case.threads, cpus, self._cpu_time)]
            return Binding(hosts, case.threads)
        counts = ranks_by_host(tuple(host.slots for host in self._hosts), case.processes, case.threads)
        used = [(host, ranks) for host, ranks in zip(self._hosts, counts, strict=True) if ranks]
        answers, hosts = self._survey([host for host, _ in used], files, interrupted), []
        for (listed, ranks), (name, allowed) in zip(used, answers, strict=True):
            cpus = topology.in_order(allowed, spread=spread)[: listed.slots]
            hosts.append(Host.placing(name, listed.name, ranks, case.threads, cpus, len(cpus)))
        return Binding(hosts, case.threads)

    def has_own_cores_here(self, case: Case) -> bool:
        """Whether it stays on this host, with a core for each of its workers."""
        return (case.processes == 1 or not self._hosts) and case.processes * case.threads <= self._cpu_time

    def _survey(
        self, used: list[MpiHost], files: Sequence[Path], interrupted: Callable[[], bool]
    ) -> list[tuple[str, list[topology.Cpu]]]:
        """For each host, the name that it calls itself, and its CPUs."""
        script = ["sh", "-c", _SURVEY, "sh", *map(str, files)]
        launch = Launch(command=self.mpirun.command([(host.name, script) for host in used]))
        ended = run_child(launch, _SURVEY_TIMEOUT_S, interrupted)
        launch.stderr = ended.stderr
        if ended.failure:
            names = ", ".join(host.name for host in used)
            raise CaseError(f"cannot start ranks on {names}: mpirun {complaint(ended)}", launch)
        answers = {int(rank): rest for rank, *rest in _ANSWER.findall(ended.stdout)}
        hosts: list[tuple[str, list[topology.Cpu]]] = []
        addresses: dict[str, str] = {}
        for rank, listed in enumerate(used):
            if rank not in answers:
                raise CaseError(f"{listed.name} did not say what CPUs it has; is mpirun Open MPI's?", launch)
            name, allowed, layout, digests = answers[rank]
            if (first := addresses.setdefault(name, listed.name)) != listed.name and not self._may_repeat_hosts:
                raise CaseError(f"{first} and {listed.name} are both the host {name}", launch)
            for file, their in zip(files, digests.split()[::2], strict=True):
                if their != file_digest(file):
                    fault = "cannot read" if their == "missing" else "has another"
                    raise CaseError(f"{listed.name} {fault} {file}; every host needs the worker's own, there", launch)
            hosts.append((name, topology.read_cpus(layout, topology.cpu_list(allowed))))
        return hosts
