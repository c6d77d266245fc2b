"""Takes one sample of a case from a registered program."""

import hashlib
import math
import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from pkbench.catalogue.schema import REVISION, as_text
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.units import NANOSECONDS
from pkbench_worker.binding import cores_allowed
from pkbench_worker.child import Ended, run_child
from pkbench_worker.cluster import Cluster
from pkbench_worker.digests import file_digest
from pkbench_worker.mpirun import complaint
from pkbench_worker.programs.checkouts import Checkouts
from pkbench_worker.programs.launching import fill, placeholder_values, plan_launch
from pkbench_worker.programs.manifest import Check, Timing
from pkbench_worker.programs.registry import Program
from pkbench_worker.sampling import CaseError, Run, Timed

_DEFAULT_TIMEOUT_S = 600
_SHOWN_OUTPUT = 4000


class ProgramSampler:
    def __init__(
        self, program: Program, cluster: Cluster, seed: int, cache: Path, interrupted: Callable[[], bool]
    ) -> None:
        self._manifest, self._home = program.manifest, program.folder
        self._cluster = cluster
        self._seed = seed
        self._interrupted = interrupted
        source = self._manifest.source
        self._checkouts = Checkouts(source, program.folder, cache, interrupted) if source else None

    def prepare(self, case: Case) -> None:
        if case.phases != list(self._manifest.timings):
            raise CaseError("its manifest has changed since the experiment was submitted")
        if self._checkouts:
            # A resumed case keeps its commit, wherever its branch has gone since.
            case.version = case.version or self._checkouts.commit_of(as_text(case.options.get(REVISION, "HEAD")))
        if self._manifest.warm_up:
            self.sample(case, 0, {})
        else:
            self._folder(case)

    def sample(self, case: Case, round_: int, repetitions: dict[str, int]) -> Run:
        manifest, timeout_s = self._manifest, case.timeout_s or _DEFAULT_TIMEOUT_S
        values = placeholder_values(manifest, case, self._seed)
        folder = self._folder(case)
        file = _program_file([fill(word, values) for word in manifest.command], folder)
        binding = self._cluster.bind(case, [file] if file else [], self._interrupted)
        launch = plan_launch(manifest, folder, values, binding, self._cluster.mpirun)
        if not self._checkouts:
            self._hold_version(case, launch, file)
        ended = run_child(launch, timeout_s, self._interrupted)
        launch.stdout, launch.stderr = ended.stdout[-_SHOWN_OUTPUT:], ended.stderr
        if ended.failure:
            raise CaseError(complaint(ended), launch)
        digest = self._check(manifest.check, ended, launch, values, timeout_s) if manifest.check else None
        phases = [_timed(phase, timing, ended, launch, digest) for phase, timing in manifest.timings.items()]
        facts: dict[str, str | int | None] = {"version": case.version, "kernel": f"{manifest.name} {case.version:.12}"}
        facts["cores_allowed"] = cores_allowed(launch.ranks) or None
        return Run(launch, phases, verified=manifest.check is not None, other_load=ended.other_load, facts=facts)

    def _folder(self, case: Case) -> Path:
        return self._checkouts.built(case.version or "") if self._checkouts else self._home

    def _hold_version(self, case: Case, launch: Launch, file: Path | None) -> None:
        """Without a repository, a version is a digest of the command and of the program or script that it names."""
        digest = hashlib.sha256(repr((self._manifest.command, self._manifest.environment)).encode())
        if file:
            digest.update(file_digest(file).encode())
        if case.version not in (None, digest.hexdigest()):
            raise CaseError("the program changed during the experiment, and two versions are never pooled", launch)
        case.version = digest.hexdigest()

    def _check(
        self, check: Check, ended: Ended, launch: Launch, values: Mapping[str, str], limit_s: float
    ) -> str | None:
        """Returns a digest of the result, for comparing with the other runs of the same work."""
        passed, digest = [], None
        if check.pattern is not None:
            result = _last_match(check.pattern, ended)
            if result is None:
                raise CaseError(f"wrong output: nothing matches {check.pattern}", launch)
            if check.equals is not None and result != check.equals:
                raise CaseError(f"wrong output: {result[:100]!r} is not {check.equals!r}", launch)
            digest = hashlib.sha256(result.encode()).hexdigest()
            passed.append(f"it printed {result[:100]!r}, which is compared with every equivalent case and round")
        if check.command:
            command = [fill(word, values) for word in check.command]
            verdict = run_child(
                Launch(command=command, folder=launch.folder, input=ended.stdout), limit_s, self._interrupted
            )
            if verdict.failure:
                raise CaseError(f"wrong output: {command[0]} {verdict.complaint}", launch)
            passed.append(f"{command[0]} accepted its output")
        launch.check = "; ".join(passed)
        return digest


def _program_file(command: list[str], folder: Path) -> Path | None:
    """The program, or its script. A later argument that is a file may be the program's own output."""
    named = [folder / word for word in command[:2] if len(word) < 200]
    on_path = shutil.which(command[0])
    return next((path for path in named if path.is_file()), Path(on_path) if on_path else None)


def _last_match(pattern: str, ended: Ended) -> str | None:
    """Its first group, or the whole match if it has none. Standard output comes first."""
    for text in (ended.stdout, ended.stderr):
        if matches := list(re.finditer(pattern, text, re.MULTILINE)):
            return matches[-1][min(1, matches[-1].re.groups)]
    return None


def _timed(phase: str, timing: Timing | None, ended: Ended, launch: Launch, digest: str | None) -> Timed:
    if timing is None:
        return Timed(phase=phase, wall_ns=ended.wall_ns, metrics={"cpu_ns": ended.cpu_ns}, digest=digest)
    printed = _last_match(timing.pattern, ended)
    if printed is None:
        raise CaseError(f"it printed no time for {phase}: nothing matches {timing.pattern}", launch)
    try:
        wall_ns = float(printed.replace(",", ".") if re.fullmatch(r"0,\d+|\d+,(\d{1,2}|\d{4,})", printed) else printed)
    except ValueError:
        wall_ns = math.nan
    wall_ns *= NANOSECONDS[timing.unit]
    if not 1e-3 <= wall_ns <= 1e20:
        raise CaseError(f"its time for {phase}, {printed[:50]!r}, is not a positive number", launch)
    # The process's CPU time covers more than the part that it timed itself, so it is left out.
    return Timed(phase=phase, wall_ns=wall_ns, digest=digest)
