"""What a job writes to the database, always under its lease."""

import time
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import insert, select, update

from pkbench.catalogue.phases import OVERALL
from pkbench.experiments import service
from pkbench.experiments.models import Case, Sample
from pkbench.metrics import combine
from pkbench_worker.lease import Lease
from pkbench_worker.sampling import Run

# A write takes several milliseconds, so the samples of very short runs wait up to this long for company.
_HOLD_S = 0.5


class Recorder:
    """Collects changes, and writes them with the progress that they make in one transaction."""

    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._samples: list[dict[str, Any]] = []
        self._cases: dict[int, dict[str, Any]] = {}
        self._disproved: set[int] = set()
        self._progress: dict[str, float] = {}
        self._written_at = 0.0

    def resume(self, rounds_done: int) -> list[Sample]:
        """Drops an interrupted round, so that pairs stay close in time. Returns the samples of the first."""
        self.keep_whole_rounds(rounds_done)
        own = Sample.case_id.in_(select(Case.id).where(Case.experiment_id == self._lease.experiment_id))
        with self._lease.writing() as db:
            return list(db.scalars(select(Sample).where(own, Sample.round == 1)))

    def keep_whole_rounds(self, rounds_done: int) -> None:
        with self._lease.writing() as db:
            service.keep_whole_rounds(db, self._lease.experiment_id, rounds_done)

    def run(self, case: Case, round_: int, position: int, run: Run) -> None:
        shared = {
            "case_id": case.id,
            "round": round_,
            "position": position,
            "measured_at": datetime.now(UTC),
            "verified": run.verified,
        }
        of_run = {"other_load": run.other_load} | ({} if run.startup_ns is None else {"startup_ns": run.startup_ns})
        samples = [timed.model_dump() | {"metrics": timed.metrics | of_run} for timed in run.phases]
        if OVERALL.name in case.phases:
            samples.append(_overall(samples))
        self._samples += [shared | sample for sample in samples]
        self._change(case, **run.facts, launch=run.launch.model_dump(), run_s=case.run_s)

    def failure(self, case: Case, launch: dict[str, Any] | None = None, *, disproved: bool = False) -> None:
        """`disproved` takes the mark of being verified from the samples that it already has."""
        self._change(case, error=case.error, version=case.version, **({"launch": launch} if launch else {}))
        self._disproved |= {case.id} if disproved else set()

    def progress(self, **columns: float) -> None:
        self._progress |= columns

    def write_unless_quick(self, next_run_s: float | None) -> None:
        if next_run_s is None or time.monotonic() + next_run_s > self._written_at + _HOLD_S:
            self.write()

    def write(self) -> None:
        if not (self._cases or self._progress):
            return
        with self._lease.writing(**self._progress) as db:
            if self._samples:
                db.connection().execute(insert(Sample), self._samples)
            if self._cases:
                db.execute(update(Case), list(self._cases.values()))
            if self._disproved:
                db.execute(update(Sample).where(Sample.case_id.in_(self._disproved)).values(verified=False))
        self._samples, self._cases, self._disproved, self._progress = [], {}, set(), {}
        self._written_at = time.monotonic()

    def _change(self, case: Case, **columns: Any) -> None:
        self._cases.setdefault(case.id, {"id": case.id}).update(columns)


def _overall(phases: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "phase": OVERALL.name,
        "wall_ns": sum(phase["wall_ns"] for phase in phases),
        "metrics": combine([phase["metrics"] for phase in phases]),
        "repetitions": None,
        "digest": None,
    }
