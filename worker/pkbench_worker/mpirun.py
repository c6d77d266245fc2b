"""Command lines for Open MPI's launcher."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from pkbench import slurm
from pkbench.errors import BadInputError
from pkbench_worker.child import Ended

# A remote shell starts without these, and the same command must mean the same program on every host.
_SEARCH_PATHS = ("PATH", "LD_LIBRARY_PATH")
# Naming the transports makes it start two to three times faster. Between hosts, only Open MPI knows the best.
_ONE_HOST = {"pml": "ob1", "btl": "self,vader"}
# In a Slurm job, it would take the job's nodes for its hosts.
_WITHOUT_SLURM = {"ras": "^slurm", "plm": "^slurm"}
_CHATTER = re.compile(r"^(.* plm:[rs]sh: Warning: |Warning: Permanently added ).*$", re.MULTILINE)


class Mpirun:
    def __init__(self, options: str) -> None:
        try:
            self._options = shlex.split(options)
        except ValueError as error:
            raise BadInputError(str(error).lower(), "PKBENCH_MPI_OPTIONS") from None

    def command(
        self, ranks: Sequence[tuple[str | None, list[str]]], environment: Iterable[str] = (), *, crowded: bool = True
    ) -> list[str]:
        """Takes each rank's host, None for this one, and its command. They get the variables of these names."""
        spread = any(address for address, _ in ranks)
        settings = ({} if spread else _ONE_HOST | _WITHOUT_SLURM) | {"mpi_yield_when_idle": str(int(crowded))}
        # Ranks bind themselves: mpirun would give each one core for all of its threads, outside a confined worker's.
        words = ["mpirun", "--oversubscribe", "--bind-to", "none", *["--allow-run-as-root"] * (os.geteuid() == 0)]
        for name, value in settings.items():
            # It refuses a parameter that is given twice.
            words += [] if name in self._options else ["--mca", name, value]
        words += self._options
        forwarded = [*environment, *(name for name in _SEARCH_PATHS if name in os.environ)] if spread else []
        # Open MPI 4 gives a variable only to the command that it stands before.
        forwarded += [variable for option, variable in pairwise(self._options) if option == "-x"]
        for place, ((address, command), alike) in enumerate(groupby(ranks)):
            count = len(list(alike))
            words += [":"] * (place > 0) + (["--host", f"{address}:{count}"] if address else [])
            words += [*(word for name in forwarded for word in ("-x", name)), "-n", str(count), *command]
        return [*slurm.with_whole_nodes(), *words] if spread else words


def complaint(ended: Ended) -> str:
    """Without the harmless warnings that a launch on other hosts may print before the cause."""
    return replace(ended, stderr=_CHATTER.sub("", ended.stderr)).complaint
