"""What a job writes to the database, always under its lease."""

from sqlalchemy import delete, func, select, update

from pkbench.experiments.models import Case, Sample
from pkbench_worker.agreement import Vote, dissenters
from pkbench_worker.events import Timed
from pkbench_worker.lease import Lease
from pkbench_worker.sampler import CaseError, Run

_DISAGREES = "wrong output: its digest differs from that of other cases or rounds that did the same work"


class Recorder:
    def __init__(self, lease: Lease) -> None:
        self._lease = lease
        self._own_cases = select(Case.id).where(Case.experiment_id == lease.experiment_id)

    def resume(self, rounds_done: int) -> dict[int, dict[str, int]]:
        """Drops an interrupted round, so that pairs stay close in time. Returns the repetitions by case and phase."""
        repetitions: dict[int, dict[str, int]] = {}
        with self._lease.writing() as db:
            db.execute(delete(Sample).where(Sample.case_id.in_(self._own_cases), Sample.round > rounds_done))
            for sample in db.scalars(select(Sample).where(Sample.case_id.in_(self._own_cases), Sample.round == 1)):
                if sample.repetitions:
                    repetitions.setdefault(sample.case_id, {})[sample.phase] = sample.repetitions
        return repetitions

    def run(self, case: Case, round_: int, position: int, run: Run, run_s: float, runs_done: int) -> None:
        shared = {
            "case_id": case.id,
            "round": round_,
            "position": position,
            "measured_at": func.now(),
            "startup_ns": run.start.startup_ns,
            "other_load": run.other_load,
            "verified": True,
        }
        samples = [Sample(**shared, **timed.model_dump()) for timed in run.phases]
        if "overall" in case.phases:
            samples.append(Sample(**shared, phase="overall", **_sums(run.phases)))
        # Threads that never started, or that share a CPU, do not count.
        threads = sum(rank.threads for rank in run.start.ranks)
        cpus = {(rank.host, cpu) for rank in run.start.ranks for cpu in rank.cpus}
        facts = run.start.model_dump(include={"kernel", "library", "work"})
        facts |= {"cores_allowed": min(threads, len(cpus)), "launch": run.launch.model_dump(), "run_s": run_s}
        with self._lease.writing(runs_done=runs_done) as db:
            db.add_all(samples)
            db.execute(update(Case).where(Case.id == case.id).values(facts))

    def failure(self, case: Case, error: CaseError, runs_done: int) -> None:
        case.error = str(error)
        with self._lease.writing(runs_done=runs_done) as db:
            db.execute(
                update(Case).where(Case.id == case.id).values(error=case.error, launch=error.launch.model_dump())
            )

    def compare_digests(self, cases: list[Case], round_: int) -> None:
        """Within this round, and with the first. Fails the cases that disagree."""
        live = {case.id: case for case in cases if case.error is None}
        with self._lease.writing() as db:
            # A peer draws its keys in its own way, so those need not agree; gmpy2 has checked each of them whole.
            digests = db.execute(
                select(Sample.case_id, Sample.phase, Sample.digest).where(
                    Sample.case_id.in_(live), Sample.round.in_({1, round_}), Sample.phase != "keygen"
                )
            )
            wrong = dissenters(
                Vote((live[case_id].work_key, phase), case_id, digest) for case_id, phase, digest in digests if digest
            )
            if wrong:
                db.execute(update(Case).where(Case.id.in_(wrong)).values(error=_DISAGREES))
                db.execute(update(Sample).where(Sample.case_id.in_(wrong)).values(verified=False))
        for case_id in wrong:
            live[case_id].error = _DISAGREES


def _sums(phases: list[Timed]) -> dict[str, float]:
    return {name: sum(getattr(timed, name) for timed in phases) for name in ("wall_ns", "cpu_ns", "slowest_thread_ns")}
