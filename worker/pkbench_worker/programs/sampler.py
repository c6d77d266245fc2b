"""Takes one sample of a case from a registered program."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pkbench.catalogue.schema import PLACEMENT, REVISION, as_text
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.specs.levels import level_of
from pkbench.specs.parameters import Parameters
from pkbench.specs.schema import SECURITY_BITS
from pkbench_worker.binding import Binding
from pkbench_worker.child import LEFT_OUT, Child, Ended, LoadMeter, run_child
from pkbench_worker.cluster import Cluster
from pkbench_worker.mpirun import complaint
from pkbench_worker.programs import checks, ranks
from pkbench_worker.programs.checkouts import Checkouts
from pkbench_worker.programs.copies import private_copy
from pkbench_worker.programs.instructions import InstructionCounter
from pkbench_worker.programs.launching import fill, fill_all, input_file, placeholder_values, plan_launch, plan_setup
from pkbench_worker.programs.printed_times import PrintedTime
from pkbench_worker.programs.registry import Program
from pkbench_worker.programs.shell_words import unread_input
from pkbench_worker.programs.versions import inputs_digest, program_file, version_of
from pkbench_worker.programs.watching import Observation, watching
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
        self._cache = cache
        self._interrupted = interrupted
        source = self._manifest.source
        self._checkouts = Checkouts(source, program.folder, cache, interrupted) if source else None
        self._readers = {phase: PrintedTime(phase, one) for phase, one in self._manifest.timings.items() if one}
        # What was seen of each case's threads in its first run, by case number.
        self._seen: dict[int, Observation] = {}

    def prepare(self, case: Case) -> None:
        if case.phases != list(self._manifest.timings):
            raise CaseError("its manifest has changed since the experiment was submitted")
        if self._checkouts:
            # A resumed case keeps its commit, wherever its branch has gone since.
            case.version = case.version or self._checkouts.commit_of(as_text(case.options.get(REVISION, "HEAD")))
            self._checkouts.built(case.version)
        if self._manifest.warm_up:
            self._check(case, *self._run(case))

    def sample(self, case: Case, round_: int, repetitions: dict[str, int]) -> Run:
        run, seen = self.conclude(case, *self._run(case)), self._seen[case.number]
        run.launch.binding += f"\n{seen.describe()}"
        run.facts |= {"cores_allowed": seen.cores_allowed(), "warnings": run.facts["warnings"] + seen.warnings()}
        run.facts["spills"] = seen.binding.spills
        return run

    def plan(self, case: Case, folder: Path | None = None) -> Launch:
        """The first step of a sample, for a caller that starts the process itself. It runs the set-up step."""
        launch, _ = self._plan(case, folder or self.folder_of(case))
        return launch

    def set_up(self, case: Case, folder: Path, interrupted: Callable[[], bool]) -> int:
        """Runs the set-up step, and returns its time in ns. Every run needs it: another case's may change the files."""
        if not self._manifest.setup:
            return 0
        launch = plan_setup(self._manifest, folder, self._values(case))
        ended = run_child(launch, timeout_of(case), interrupted)
        if ended.failure:
            launch.stdout, launch.stderr = ended.stdout[-_SHOWN_OUTPUT:], ended.stderr
            raise CaseError(f"its set-up step failed: {launch.command[0]} {ended.complaint}", launch)
        return ended.wall_ns

    def folder_of(self, case: Case) -> Path:
        return self._checkouts.built(case.version or "").folder if self._checkouts else self._home

    def folder_beside_others(self, case: Case) -> contextlib.AbstractContextManager[Path]:
        """A folder where a case can run at the same time as others, whose set-up steps would write over its files."""
        folder = self.folder_of(case)
        return private_copy(folder, self._cache) if self._manifest.setup else contextlib.nullcontext(folder)

    def accept(self, launch: Launch, ended: Ended) -> str | None:
        """Makes the checks that start no process. Returns the result's digest, to compare with those of equal work."""
        launch.stdout, launch.stderr = ended.stdout[-_SHOWN_OUTPUT:], ended.stderr
        if ended.failure:
            raise CaseError(complaint(ended), launch)
        check = self._manifest.check
        with _errors_with(launch):
            ranks.refuse_own_launcher(self._manifest, ended.outputs[0])
            if check is None or check.pattern is None:
                return None
            result, speakers = checks.printed_result(check, ended.outputs)
            digest = checks.digest_of(check, result)
        within = ", within its tolerance" * check.is_tolerant
        who = f"{speakers} of {len(ended.outputs)} ranks" if len(ended.outputs) > 1 else "it"
        launch.check = f"{who} printed {result[:100]!r}, which is compared with every equivalent case and round{within}"
        return digest

    def agree(self, first: str | None, second: str | None) -> bool:
        """Whether two digests stand for the same result."""
        check = self._manifest.check
        return checks.agree(check, first, second) if check and first and second else first == second

    def conclude(self, case: Case, launch: Launch, ended: Ended) -> Run:
        """The last step of a sample: checks the output, reads the times, and counts instructions if asked to."""
        manifest, digest = self._manifest, self._check(case, launch, ended)
        metrics = self._declared_metrics(case) | self._count(case, digest)
        with _errors_with(launch):
            items = int(metrics.get("operations", 1))
            printed_ns = {phase: reader.read_ns(ended.outputs, items) for phase, reader in self._readers.items()}
        # The process's CPU time covers more than the part that it timed itself, so it is left out of that.
        metrics |= {} if printed_ns else {"cpu_ns": ended.cpu_ns}
        phases = [
            Timed(phase=phase, wall_ns=printed_ns.get(phase, ended.wall_ns), metrics=metrics, digest=digest)
            for phase in manifest.timings
        ]
        facts: dict[str, Any] = {"version": case.version, "inputs_digest": case.inputs_digest}
        facts["kernel"] = f"{manifest.name} {case.version:.12}"
        facts["warnings"] = manifest.warnings()
        return Run(launch, phases, verified=manifest.check is not None, other_load=ended.other_load, facts=facts)

    def _values(self, case: Case) -> dict[str, str]:
        return placeholder_values(self._manifest, case, self._seed, self._home)

    def _plan(self, case: Case, folder: Path) -> tuple[Launch, Binding]:
        self.set_up(case, folder, self._interrupted)
        values = self._values(case)
        command = fill_all(self._manifest.command, values)
        if problem := unread_input(command, folder):
            raise CaseError(problem)
        file = program_file(command, folder, beside_setup=bool(self._manifest.setup))
        placed = PLACEMENT not in self._manifest.parameters
        binding = self._cluster.bind(case, [file] if file else [], self._interrupted, placed=placed)
        binding = replace(binding, wanted=self._manifest.bind)
        launch = plan_launch(self._manifest, folder, values, binding, self._cluster.mpirun)
        self._require_same_version(case, launch, file)
        return launch, binding

    def _run(self, case: Case) -> tuple[Launch, Ended]:
        folder = self.folder_of(case)
        launch, binding = self._plan(case, folder)
        if not self._manifest.mpi:
            return launch, self._run_watched(case, launch, binding, self._interrupted)
        with (
            tempfile.TemporaryDirectory(prefix="pkbench-ranks-", ignore_cleanup_errors=True) as own,
            _errors_with(launch),
        ):
            mpirun = self._cluster.mpirun
            files = ranks.RankFiles(Path(own), binding, mpirun)

            def interrupted() -> bool:
                files.refuse_huge_output()
                return self._interrupted()

            # The launch that is recorded leaves the files out, so that it can be run by hand.
            apart = plan_launch(self._manifest, folder, self._values(case), binding, mpirun, files.wrapper)
            return launch, files.add_to(self._run_watched(case, apart, binding, interrupted), self._interrupted)

    def _run_watched(self, case: Case, launch: Launch, binding: Binding, interrupted: Callable[[], bool]) -> Ended:
        """Runs a case, and watches its threads if this is its first run, which is not timed if it is a warm-up."""
        if case.number in self._seen:
            return run_child(launch, timeout_of(case), interrupted)
        seen = self._seen[case.number] = Observation(binding, self._manifest.mpi)
        meter = LoadMeter()
        with Child(launch, timeout_of(case), interrupted) as child, watching(child.pid, seen):
            ended = child.wait()
        return replace(ended, other_load=meter.read())

    def _require_same_version(self, case: Case, launch: Launch, file: Path | None) -> None:
        """Records what a case's first run is made of, and fails any later run that is made of something else."""
        manifest, folder = self._manifest, Path(launch.folder or "")
        # A set-up step may write the input anew for every run.
        fed = None if launch.setup else input_file(manifest, self._values(case))
        inputs = [folder / fed if fed else None, program_file(launch.setup, folder, beside_setup=True)]
        if self._checkouts and case.version:
            outside = [one for one in (file, *inputs) if one and not one.is_relative_to(folder)]
            now = case.version, inputs_digest(manifest, self._checkouts.built(case.version).stamp.digest, outside)
        else:
            now = version_of(manifest, file), inputs_digest(manifest, "", inputs)
        if any(held not in (None, new) for held, new in zip((case.version, case.inputs_digest), now, strict=True)):
            changed = "the program changed during the experiment, or its manifest or input did"
            raise CaseError(f"{changed}, and two versions are never pooled", launch)
        case.version, case.inputs_digest = now

    def _check(self, case: Case, launch: Launch, ended: Ended) -> str | None:
        digest, check = self.accept(launch, ended), self._manifest.check
        if check and check.command:
            command = fill_all(check.command, self._values(case))
            checking = Launch(command=command, folder=launch.folder, input=ended.stdout)
            verdict = run_child(checking, timeout_of(case), self._interrupted)
            if verdict.failure:
                launch.check = None
                raise CaseError(f"wrong output: {command[0]} {verdict.complaint}", launch)
            part = "the start and end of " if LEFT_OUT.search(ended.stdout) else ""
            launch.check = "; ".join(filter(None, [launch.check, f"{command[0]} accepted {part}its output"]))
        return digest

    def _declared_metrics(self, case: Case) -> dict[str, float]:
        items = self._manifest.items
        if isinstance(items, str):
            items = int(fill(items, self._values(case)))
        level = level_of(Parameters.model_validate(case).axes(), self.algorithm)
        return {name: value for name, value in {"operations": items, SECURITY_BITS: level}.items() if value}

    def _count(self, case: Case, digest: str | None) -> dict[str, float]:
        if self._counter is None:
            return {}
        metric, launch = self._counter.metric, self.plan(case)
        ended = self._counter.run(launch, timeout_of(case))
        try:
            if not self.agree(self._check(case, launch, ended), digest):
                raise CaseError("wrong output: its result differs from that of the timed run")
            if not ended.count:
                raise CaseError("the counter did not cover the whole run; is a profiler using it?")
        except CaseError as error:
            raise CaseError(f"in the run that counts {metric.replace('_', ' ')}: {error}", launch) from None
        return {metric: ended.count}


def timeout_of(case: Case) -> float:
    return case.timeout_s or _DEFAULT_TIMEOUT_S


@contextlib.contextmanager
def _errors_with(launch: Launch) -> Iterator[None]:
    """Attaches the launch to any CaseError, so that an error in reading a run's output is shown with that run."""
    try:
        yield
    except CaseError as error:
        raise CaseError(str(error), launch) from None
