"""Takes one sample of a case from a registered program."""

import hashlib
import shutil
from collections.abc import Callable
from pathlib import Path

from pkbench.catalogue.schema import REVISION, as_text
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.specs.levels import level_of
from pkbench.specs.parameters import Parameters
from pkbench.specs.schema import SECURITY_BITS
from pkbench_worker.binding import cores_allowed
from pkbench_worker.child import Ended, run_child
from pkbench_worker.cluster import Cluster
from pkbench_worker.digests import file_digest
from pkbench_worker.mpirun import complaint
from pkbench_worker.programs.checkouts import Checkouts
from pkbench_worker.programs.instructions import InstructionCounter
from pkbench_worker.programs.launching import fill, placeholder_values, plan_launch
from pkbench_worker.programs.output import last_match, printed_ns
from pkbench_worker.programs.registry import Program
from pkbench_worker.sampling import CaseError, Run, Timed

_DEFAULT_TIMEOUT_S = 600
_SHOWN_OUTPUT = 4000


class ProgramSampler:
    def __init__(
        self,
        program: Program,
        cluster: Cluster,
        seed: int,
        cache: Path,
        interrupted: Callable[[], bool],
        counter: InstructionCounter | None = None,
    ) -> None:
        self._manifest, self._home = program.manifest, program.folder
        self.algorithm = program.manifest.algorithm()
        self._counter = counter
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
            launch = self.plan(case)
            self._check(case, launch, run_child(launch, timeout_of(case), self._interrupted))
        else:
            self._folder(case)

    def sample(self, case: Case, round_: int, repetitions: dict[str, int]) -> Run:
        launch = self.plan(case)
        return self.conclude(case, launch, run_child(launch, timeout_of(case), self._interrupted))

    def plan(self, case: Case) -> Launch:
        """The first step of a sample, for a caller that starts the process itself."""
        values = placeholder_values(self._manifest, case, self._seed)
        folder = self._folder(case)
        file = _program_file([fill(word, values) for word in self._manifest.command], folder)
        binding = self._cluster.bind(case, [file] if file else [], self._interrupted)
        launch = plan_launch(self._manifest, folder, values, binding, self._cluster.mpirun)
        if not self._checkouts:
            self._hold_version(case, launch, file)
        return launch

    def accept(self, launch: Launch, ended: Ended) -> str | None:
        """The checks that start no process. Returns a digest of the result, to compare with others of the same work."""
        launch.stdout, launch.stderr = ended.stdout[-_SHOWN_OUTPUT:], ended.stderr
        if ended.failure:
            raise CaseError(complaint(ended), launch)
        check = self._manifest.check
        if check is None or check.pattern is None:
            return None
        result = last_match(check.pattern, ended)
        if result is None:
            raise CaseError(f"wrong output: nothing matches {check.pattern}", launch)
        if check.equals is not None and result != check.equals:
            raise CaseError(f"wrong output: {result[:100]!r} is not {check.equals!r}", launch)
        launch.check = f"it printed {result[:100]!r}, which is compared with every equivalent case and round"
        return hashlib.sha256(result.encode()).hexdigest()

    def conclude(self, case: Case, launch: Launch, ended: Ended) -> Run:
        """The last step of a sample: checks the output, reads the times, and counts instructions if asked to."""
        manifest, digest = self._manifest, self._check(case, launch, ended)
        metrics = self._declared_metrics(case) | self._count(case, digest)
        items = int(metrics.get("operations", 1))
        phases = [
            # The process's CPU time covers more than the part that it timed itself, so it is left out.
            Timed(phase=phase, wall_ns=printed_ns(phase, timing, items, ended, launch), metrics=metrics, digest=digest)
            if timing
            else Timed(phase=phase, wall_ns=ended.wall_ns, metrics=metrics | {"cpu_ns": ended.cpu_ns}, digest=digest)
            for phase, timing in manifest.timings.items()
        ]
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

    def _check(self, case: Case, launch: Launch, ended: Ended) -> str | None:
        digest, check = self.accept(launch, ended), self._manifest.check
        if check and check.command:
            command = [fill(word, placeholder_values(self._manifest, case, self._seed)) for word in check.command]
            checking = Launch(command=command, folder=launch.folder, input=ended.stdout)
            verdict = run_child(checking, timeout_of(case), self._interrupted)
            if verdict.failure:
                launch.check = None
                raise CaseError(f"wrong output: {command[0]} {verdict.complaint}", launch)
            launch.check = "; ".join(filter(None, [launch.check, f"{command[0]} accepted its output"]))
        return digest

    def _declared_metrics(self, case: Case) -> dict[str, float]:
        items = self._manifest.items
        if isinstance(items, str):
            items = int(fill(items, placeholder_values(self._manifest, case, self._seed)))
        level = level_of(Parameters.model_validate(case).axes(), self.algorithm)
        return {name: value for name, value in {"operations": items, SECURITY_BITS: level}.items() if value}

    def _count(self, case: Case, digest: str | None) -> dict[str, float]:
        if self._counter is None:
            return {}
        metric, launch = self._counter.metric, self.plan(case)
        ended = self._counter.run(launch, timeout_of(case))
        try:
            if self._check(case, launch, ended) != digest:
                raise CaseError("wrong output: its result differs from that of the timed run")
            if not ended.count:
                raise CaseError("the counter did not cover the whole run; is a profiler using it?")
        except CaseError as error:
            raise CaseError(f"in the run that counts {metric.replace('_', ' ')}: {error}", launch) from None
        return {metric: ended.count}


def timeout_of(case: Case) -> float:
    return case.timeout_s or _DEFAULT_TIMEOUT_S


def _program_file(command: list[str], folder: Path) -> Path | None:
    """The program, or its script. A later argument that is a file may be the program's own output."""
    named = [folder / word for word in command[:2] if len(word) < 200]
    on_path = shutil.which(command[0])
    return next((path for path in named if path.is_file()), Path(on_path) if on_path else None)
