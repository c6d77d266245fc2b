"""One experiment on this machine: shuffled rounds of fresh processes."""

import random
import threading
import time

from pkbench.experiments.models import Case, Experiment, Status
from pkbench.specs.schema import Spec
from pkbench_worker.binary import Binary
from pkbench_worker.child import InterruptedRunError
from pkbench_worker.lease import Lease
from pkbench_worker.recording import Recorder
from pkbench_worker.sampler import CaseError, Sampler

_OTHER_BUILD = (
    "the binary was rebuilt while it ran, and samples of two builds are never pooled; "
    "the finished rounds are kept, so run it again for a whole result"
)


class Job:
    def __init__(self, lease: Lease, binary: Binary, stopping: threading.Event) -> None:
        self._lease = lease
        self._binary = binary
        self._stopping = stopping
        with lease.writing() as db:
            self._experiment = db.get_one(Experiment, lease.experiment_id)
            self._cases = list(self._experiment.cases)
        self._seed = Spec.parse(self._experiment.spec).seed
        self._sampler = Sampler(binary, self._seed, self._interrupted)
        self._record = Recorder(lease)

    def run(self) -> None:
        """Ends the experiment, or hands it back. Raises LeaseLostError."""
        experiment = self._experiment
        if experiment.build_id != self._binary.build.id:
            if experiment.rounds_done:
                return self._lease.end(Status.FAILED, _OTHER_BUILD)
            self._lease.write(build_id=self._binary.build.id)

        repetitions = self._record.resume(experiment.rounds_done)
        try:
            for round_ in range(experiment.rounds_done + 1, experiment.rounds + 1):
                self._run_round(round_, repetitions)
                if all(case.error for case in self._cases):
                    break
        except InterruptedRunError:
            return self._lease.end(Status.CANCELLED) if self._lease.cancelled else self._lease.hand_back()

        failed = [case for case in self._cases if case.error]
        if not failed:
            return self._lease.end(Status.FINISHED)
        first = f"case {failed[0].number}: {failed[0].error}"
        return self._lease.end(Status.FAILED, f"{len(failed)} of {len(self._cases)} cases failed; {first}")

    def _interrupted(self) -> bool:
        return self._lease.cancelled or self._lease.lost or self._stopping.is_set() or self._binary.replaced

    def _run_round(self, round_: int, repetitions: dict[int, dict[str, int]]) -> None:
        order = random.Random(f"order {self._seed} {round_}").sample(self._cases, len(self._cases))
        try:
            for position, case in enumerate(order, start=1):
                if self._interrupted():
                    raise InterruptedRunError
                if case.error is None:
                    self._run_case(case, round_, position, repetitions.setdefault(case.id, {}))
        except InterruptedRunError:
            self._record.compare_digests(self._cases, round_)
            raise
        self._record.compare_digests(self._cases, round_)
        self._lease.write(rounds_done=round_, runs_done=round_ * len(order))

    def _run_case(self, case: Case, round_: int, position: int, repetitions: dict[str, int]) -> None:
        """Its first run calibrates `repetitions`, which all later ones keep."""
        runs_done = (round_ - 1) * len(self._cases) + position
        started = time.monotonic()
        try:
            run = self._sampler.sample(case, round_, repetitions)
        except CaseError as error:
            if self._interrupted():
                # The signal or rebuild that stops the job may be what ended the child.
                raise InterruptedRunError from None
            self._record.failure(case, error, runs_done)
        else:
            repetitions.update({timed.phase: timed.repetitions for timed in run.phases})
            self._record.run(case, round_, position, run, time.monotonic() - started, runs_done)
