"""Keeps the output of each MPI rank apart, in files on its host.

mpirun mixes the ranks' output within lines, and Open MPI 5 then tags the mixture with one rank.
"""

import base64
import io
import re
import socket
import tarfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from pkbench.experiments.schemas import Launch
from pkbench_worker.binding import Binding
from pkbench_worker.child import LEFT_OUT, Child, Ended, Output, read_bounded, shortened
from pkbench_worker.mpirun import Mpirun, complaint
from pkbench_worker.programs.manifest import Manifest
from pkbench_worker.programs.matching import latest_matches
from pkbench_worker.sampling import CaseError

_LAUNCHER = re.compile(r"\b(mpirun|mpiexec|srun)\b")
_MOST_GIB = 1
_FETCH_TIMEOUT_S = 60
_REDIRECT = (
    '{ [ -d "$0" ] || mkdir -p -m 700 "$0"; } && [ -O "$0" ] && '
    'exec "$@" >"$0/$OMPI_COMM_WORLD_RANK.out" 2>"$0/$OMPI_COMM_WORLD_RANK.err"'
)
# Hosts may share the folder, so each takes only its own files.
_SEND = 'cd "$0" && tar czf - "$@" | base64; rm -f "$@"; rmdir "$0" 2>/dev/null; true'


class RankFiles:
    """The files that the ranks of one run print to."""

    def __init__(self, folder: Path, binding: Binding, mpirun: Mpirun) -> None:
        self._folder, self._mpirun = folder, mpirun
        self._hosts = [host for host, _ in binding.ranks()]
        # Words before each rank's command that send its output to its files.
        self.wrapper = ["sh", "-c", _REDIRECT, str(folder)]

    def refuse_huge_output(self) -> None:
        if sum(file.stat().st_size for file in self._folder.iterdir()) > _MOST_GIB * 2**30:
            raise CaseError(f"its ranks printed more than {_MOST_GIB} GiB")

    def add_to(self, ended: Ended, interrupted: Callable[[], bool]) -> Ended:
        """mpirun's outcome, with what the ranks printed in their order."""
        texts = {file.name: read_bounded(file.open("rb")) for file in self._folder.iterdir()}
        try:
            texts |= self._fetch(interrupted)
        except CaseError:
            # Whatever failed the run is the likelier cause.
            if not ended.failure:
                raise
        names = [(f"{rank}.out", f"{rank}.err", rank) for rank in range(len(self._hosts))]
        if not ended.failure and (silent := [rank for out, _, rank in names if out not in texts]):
            raise CaseError(f"rank {silent[0]} never started; is mpirun Open MPI's?")
        outputs = [Output(texts.get(out, ""), texts.get(err, ""), f"rank {rank}") for out, err, rank in names]
        stderr = shortened(_joined([*(one.stderr for one in outputs), ended.stderr]))
        return replace(ended, stdout=_joined([one.stdout for one in outputs]), stderr=stderr, outputs=outputs)

    def _fetch(self, interrupted: Callable[[], bool]) -> dict[str, str]:
        """The ranks' files on other hosts, by name. Each host sends its own through a separate mpirun."""
        wanted: dict[str, list[str]] = {}
        for rank, host in enumerate(self._hosts):
            if host.address and host.name != socket.gethostname():
                wanted.setdefault(host.address, []).extend([f"{rank}.out", f"{rank}.err"])
        texts: dict[str, str] = {}
        with ExitStack() as alive:
            senders = {}
            for address, names in wanted.items():
                command = self._mpirun.command([(address, ["sh", "-c", _SEND, str(self._folder), *names])])
                senders[address] = alive.enter_context(Child(Launch(command=command), _FETCH_TIMEOUT_S, interrupted))
            for address, sender in senders.items():
                texts |= _unpack(address, sender.wait())
        return texts


def refuse_own_launcher(manifest: Manifest, output: Output) -> None:
    """Refuses differing matches from a command with its own MPI launcher: the last could be from any rank."""
    if manifest.mpi or not (launcher := _LAUNCHER.search(" ".join(manifest.command))):
        return
    for pattern in [one.pattern for one in (*manifest.timings.values(), manifest.check) if one and one.pattern]:
        found = latest_matches(pattern, output)
        if len({one.value for one in found}) > 1 and not found[-1].worker:
            advice = f"take {launcher[0]} out of the command, and write mpi: true"
            raise CaseError(f"{pattern} matches several values, and which rank printed which is unknown; {advice}")


def _unpack(address: str, sent: Ended) -> dict[str, str]:
    failed = f"cannot fetch what the ranks on {address} printed"
    if sent.failure or LEFT_OUT.search(sent.stdout):
        raise CaseError(f"{failed}: mpirun {complaint(sent)}" if sent.failure else f"{failed}: it is too much")
    try:
        with tarfile.open(fileobj=io.BytesIO(base64.b64decode(sent.stdout))) as archive:
            return {one.name: read_bounded(file) for one in archive if (file := archive.extractfile(one))}
    except (ValueError, EOFError, tarfile.TarError):
        raise CaseError(f"{failed}; it needs tar, gzip and base64. {sent.stderr[:300]}".strip()) from None


def _joined(texts: list[str]) -> str:
    """The ranks' texts end to end, so that no rank's last line runs into the next one's first."""
    *earlier, last = [text for text in texts if text] or [""]
    return "".join(text if text.endswith("\n") else f"{text}\n" for text in earlier) + last
