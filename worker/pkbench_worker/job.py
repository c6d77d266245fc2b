"""One experiment on this machine: shuffled rounds of fresh processes."""

import random
import threading

from pkbench import slurm
from pkbench.catalogue.schema import SIDE
from pkbench.experiments import time_limit
from pkbench.experiments.models import Case, Experiment, Status
from pkbench.gates.decision import LOOKS
from pkbench.gates.evidence import is_decided
from pkbench.results import precision
from pkbench.results.series import Measured
from pkbench.specs.schema import Interleave, Spec
from pkbench_worker.agreement import disagreement
from pkbench_worker.child import InterruptedRunError
from pkbench_worker.interleaving.passes import Passes
from pkbench_worker.interleaving.runs import Runs
from pkbench_worker.interleaving.together import Together
from pkbench_worker.lease import Lease
from pkbench_worker.recording import Recorder
from pkbench_worker.sampling import CaseError
from pkbench_worker.toolbox import Toolbox

_OTHER_BUILD = (
    "the binary was rebuilt while it ran, and samples of two builds are never pooled; "
    "the finished rounds are kept, so run it again for a whole result"
)
_METHODS = {Interleave.RUNS: Runs, Interleave.PASSES: Passes, Interleave.TOGETHER: Together}


class Job:
    def __init__(self, lease: Lease, toolbox: Toolbox, stopping: threading.Event) -> None:
        self._lease = lease
        self._binary = toolbox.binary
        self._stopping = stopping
        with lease.writing() as db:
            self._experiment = db.get_one(Experiment, lease.experiment_id)
            self._cases = {case.id: case for case in self._experiment.cases}
        self._uses_binary = any(map(self._binary.catalogue.algorithm, self._experiment.algorithms))
        spec = Spec.parse(self._experiment.spec)
        self._seed, self._wanted_precision = spec.seed, spec.precision
        self._samplers = toolbox.samplers(spec.seed, self._interrupted, spec.latency_pass, spec.count_instructions)
        self._record = Recorder(lease)
        self._agreement = toolbox.agreement(self._samplers)
        self._prepared: set[int] = set()
        method = _METHODS[Interleave(self._experiment.interleave)]
        self._method = method(self._samplers, self._interrupted, self._experiment.rounds)

    def run(self) -> None:
        """Ends the experiment, or hands it back. Raises LeaseLostError."""
        experiment = self._experiment
        if self._uses_binary and experiment.build_id != self._binary.build.id:
            if experiment.rounds_done:
                return self._lease.end(Status.FAILED, _OTHER_BUILD)
            self._lease.write(build_id=self._binary.build.id)
        for sample in self._record.resume(experiment.rounds_done):
            self._agreement.add(self._cases[sample.case_id], 1, sample.phase, sample.digest)
            if sample.repetitions:
                self._method.repetitions[sample.case_id][sample.phase] = sample.repetitions

        try:
            done = experiment.rounds_done
            while done < experiment.rounds and not self._enough(done):
                self._run_round(done + 1)
                done += 1
        except InterruptedRunError:
            return self._stop(done)
        self._record.write()

        failed = [case for case in self._cases.values() if case.error]
        if self._wanted_precision:
            self._lease.write(precision_reached=self._precision(), rounds=done)
        if not failed:
            return self._lease.end(Status.FINISHED, rounds=done)
        where = f" in {failed[0].implementation}" if failed[0].implementation else ""
        first = f"case {failed[0].number}{where}: {failed[0].error}"
        return self._lease.end(Status.FAILED, f"{len(failed)} of {len(self._cases)} cases failed; {first}")

    def _stop(self, rounds_done: int) -> None:
        """Ends an interrupted experiment, or hands it back if only this worker must go."""
        self._record.write()
        if self._lease.cancelled:
            return self._lease.end(Status.CANCELLED)
        if not (limit_s := self._passed_limit_s()):
            return self._lease.hand_back()
        self._record.keep_whole_rounds(rounds_done)
        reached = self._precision() if self._wanted_precision else None
        return self._lease.end(Status.FAILED, time_limit.stopped(limit_s, rounds_done), precision_reached=reached)

    def _passed_limit_s(self) -> float | None:
        """The time limit, once the experiment has run for longer."""
        limit_s = self._experiment.time_limit_s
        return limit_s if limit_s and self._lease.running_s > limit_s else None

    def _enough(self, rounds_done: int) -> bool:
        """A gate stops at its first verdict, and cannot reach one with a case missing."""
        failed = [case.error is not None for case in self._cases.values()]
        if self._experiment.gate is None:
            return self._has_lost_a_side() or self._is_precise(rounds_done)
        if any(failed) or rounds_done not in LOOKS:
            return any(failed)
        self._record.write()
        with self._lease.writing() as db:
            return is_decided(db, db.get_one(Experiment, self._experiment.id))

    def _has_lost_a_side(self) -> bool:
        """Whether all cases have failed or, where two commits are paired, all those of one."""
        working = {case.options.get(SIDE) for case in self._cases.values() if case.error is None}
        return any(case.options.get(SIDE) not in working for case in self._cases.values())

    def _is_precise(self, rounds_done: int) -> bool:
        if self._wanted_precision is None or rounds_done not in precision.LOOKS:
            return False
        reached = self._precision()
        return reached is not None and reached <= self._wanted_precision

    def _precision(self) -> float | None:
        self._record.write()
        with self._lease.writing() as db:
            return precision.precision_of(Measured.load(db, db.get_one(Experiment, self._experiment.id)))

    def _interrupted(self) -> bool:
        rebuilt = self._uses_binary and self._binary.replaced
        unwanted = self._lease.cancelled or self._lease.lost or self._passed_limit_s() is not None
        return unwanted or self._stopping.is_set() or rebuilt

    def _run_round(self, round_: int) -> None:
        order = random.Random(f"order {self._seed} {round_}").sample(list(self._cases.values()), len(self._cases))
        positions: dict[int, int] = {}
        try:
            for group in self._method.groups(order):
                if self._interrupted():
                    raise InterruptedRunError
                positions |= {case.id: position for position, case in enumerate(group, start=len(positions) + 1)}
                self._run_group([case for case in group if case.error is None], round_, positions)
                self._record.progress(runs_done=(round_ - 1) * len(order) + len(positions))
        finally:
            self._compare_digests(round_)
        round_s = sum(case.run_s or 0 for case in order if case.error is None)
        expected_s = self._lease.running_s + round_s * (self._experiment.rounds - round_)
        self._record.progress(rounds_done=round_, expected_s=expected_s)

    def _run_group(self, group: list[Case], round_: int, positions: dict[int, int]) -> None:
        is_known = all(case.id in self._prepared for case in group)
        self._record.write_unless_quick(sum(case.run_s or 0 for case in group) if is_known else None)
        for case, outcome in self._method.measure(list(filter(self._prepare, group)), round_):
            if isinstance(outcome, CaseError):
                self._fail(case, outcome)
                continue
            for timed in outcome.phases:
                self._agreement.add(case, round_, timed.phase, timed.digest, timed.full_digest)
            self._record.run(case, round_, positions[case.id], outcome)

    def _prepare(self, case: Case) -> bool:
        """False if the case has failed in it."""
        if case.id not in self._prepared:
            try:
                if case.algorithm not in self._samplers:
                    raise CaseError(f"this machine no longer has {case.algorithm}")
                self._samplers[case.algorithm].prepare(case)
            except CaseError as error:
                self._fail(case, error)
                return False
            self._prepared.add(case.id)
        return True

    def _fail(self, case: Case, error: CaseError) -> None:
        if slurm.is_ending():
            self._stopping.set()
        if self._interrupted():
            # The signal or rebuild that stops the job may be what ended the child.
            raise InterruptedRunError from None
        case.error = str(error)
        self._record.failure(case, error.launch.model_dump() if error.launch else None)

    def _compare_digests(self, round_: int) -> None:
        trusted = {case.id for case in self._cases.values() if case.error is None}
        for case_id in self._agreement.dissenters(round_, trusted):
            case = self._cases[case_id]
            case.error = disagreement(case)
            self._record.failure(case, disproved=True)
