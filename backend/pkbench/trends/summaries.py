"""Derives from an ended experiment's samples what lists and trends read: its points, and a gate's verdict.

A worker does this as it ends an experiment, and an import as it stores one. The rest wait for their first reader.
"""

import contextlib
import itertools
import re
import time
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.commits.models import Commit
from pkbench.db import Sessions
from pkbench.experiments.models import Case, Experiment, Status
from pkbench.gates.judgement import judge
from pkbench.results.series import Measured, Series, load_series
from pkbench.results.statistics import median_of, round_ratios
from pkbench.specs.parameters import Parameters, fingerprint
from pkbench.trends.measures import SPEEDUP, by_round
from pkbench.trends.models import TrendCase, TrendPoint

_PATIENCE_S = 2
# Few, so that a million samples are never in memory together.
_CASES_AT_ONCE = 20
_LOCK = 0x7472656E6473
_ERROR_CHARACTERS = 300


def catch_up(sessions: Sessions, *conditions: ColumnElement[bool]) -> int:
    """Summarises the matching experiments, newest first, for a short while. Returns how many are left."""
    waiting = (~Experiment.summarised, Experiment.status.in_([one for one in Status if one.ended]), *conditions)
    deadline = time.monotonic() + _PATIENCE_S
    with sessions() as db:
        ids = db.scalars(select(Experiment.id).where(*waiting).order_by(Experiment.created_at.desc())).all()
        for done, experiment_id in enumerate(ids):
            if time.monotonic() > deadline:
                return len(ids) - done
            # One at a time, since two would lock the same trend cases in different orders.
            db.execute(select(func.pg_advisory_xact_lock(_LOCK)))
            experiment = db.get(Experiment, experiment_id, with_for_update={"of": Experiment})
            if experiment and not experiment.summarised:
                _summarise(db, experiment)
            db.commit()
    return 0


def judge_stored_gates(sessions: Sessions) -> None:
    """Stores the verdicts of gates from an earlier release, so that the list of experiments has them."""
    with contextlib.suppress(DBAPIError):
        while catch_up(sessions, Experiment.gate.is_not(None)):
            pass


def _summarise(db: Session, experiment: Experiment) -> None:
    experiment.summarised = True
    # A bisection's steps would swamp the gates in a list, and its job shows their outcomes.
    is_judged = experiment.is_gate and not experiment.is_step and experiment.status is not Status.CANCELLED
    experiment.verdict = judge(db, experiment).ending if is_judged else None
    # Nothing says that a table without a commit measured the same program as any other.
    if not (experiment.machine_id or experiment.commit):
        return
    keys = {case: _key_of(case) for case in experiment.cases}
    bases = {key: case for case, key in keys.items() if case.options.get(SIDE) == "base"}
    by_number = {case.number: case for case in keys}
    labelled = {name: _labelled_commit(db, experiment, name) for name in experiment.algorithms}
    # An anchor's own times are in the points that are paired with it.
    wanted = [case for case in keys if experiment.is_gate or case.options.get(SIDE) != "base"]
    for cases in itertools.batched(wanted, _CASES_AT_ONCE):
        paired = {case: bases[keys[case]] for case in cases if case.options.get(SIDE) == "head" and keys[case] in bases}
        needed = {*cases, *paired.values()}
        needed |= {by_number[case.baseline_number] for case in needed if case.baseline_number}
        measured = Measured(experiment, load_series(db, list(needed)))
        _store(db, list(_points(measured, cases, paired, labelled)))


def _axes_of(case: Case) -> dict[str, Any]:
    axes = Parameters.model_validate(case).axes().items()
    return {name: value for name, value in axes if value is not None and name not in (REVISION, SIDE)}


def _key_of(case: Case) -> str:
    return fingerprint(_axes_of(case))


def _labelled_commit(db: Session, experiment: Experiment, program: str) -> str | None:
    """The commit that a CI job or an import gave an experiment, in full if it abbreviates a known one."""
    given = experiment.commit
    if given is None:
        return None
    facts = {"subject": experiment.commit_subject, "committed_at": experiment.committed_at}
    if re.fullmatch(r"[0-9a-fA-F]{7,64}", given) and not (len(given) >= 40 and experiment.committed_at):
        # Of any program, since several may share a repository.
        whole = Commit.hash.startswith(given.lower()) & (func.length(Commit.hash) >= 40)
        if len(known := {one.hash: one for one in db.scalars(select(Commit).where(whole))}) == 1:
            [(given, commit)] = known.items()
            facts = {name: value or getattr(commit, name) for name, value in facts.items()}
    if any(facts.values()):
        db.execute(insert(Commit).values(program=program, hash=given, **facts).on_conflict_do_nothing())
    return given


def _points(
    measured: Measured, cases: Sequence[Case], paired: dict[Case, Case], labelled: dict[str, str | None]
) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """For each case and phase, its row of `TrendCase` and its row of `TrendPoint`."""
    experiment = measured.experiment
    series_of = {(one.case, one.phase): one for one in measured.series}
    for case, phase in ((one, phase) for one in cases for phase in one.phases):
        series, base = series_of[case, phase], paired.get(case)
        # Where the anchor failed too, nothing is known about the commit.
        if not (series.wall_ns or case.error) or (base and base.error and not experiment.is_gate):
            continue
        measures, values = _summary(series, series_of[base, phase] if base else None, measured)
        is_revision = REVISION in case.options and experiment.machine_id is not None
        yield (
            {"algorithm": case.algorithm, "key": _key_of(case), "phase": phase}
            | {"axes": _axes_of(case), "measures": measures},
            {
                "case_id": case.id,
                "experiment_id": experiment.id,
                "case_number": case.number,
                "machine": experiment.machine_id or (experiment.mapping or {}).get("machine") or "",
                "measured_at": experiment.created_at,
                "method": experiment.interleave,
                "commit": case.version if is_revision else labelled.get(case.algorithm),
                "branch": None if case.options.get(SIDE) == "base" else experiment.branch,
                "base": base.version if base else None,
                "tracked": base is not None and not experiment.is_gate,
                "version": _version_of(case, experiment),
                "verified": series.verified,
                "error": case.error and case.error[:_ERROR_CHARACTERS],
                "values": values,
            },
        )


def _summary(series: Series, base: Series | None, measured: Measured) -> tuple[dict[str, Any], dict[str, Any]]:
    """A series' measures and their values, both by the measure's name."""
    of_base = {measure.name: rounds for measure, rounds in by_round(base, measured)} if base else {}
    measures, values = {}, {}
    for measure, rounds in by_round(series, measured):
        own = measured.speedup(series, measured.baseline(series)) if measure is SPEEDUP else None
        measures[measure.name], values[measure.name] = measure.model_dump(), [*(own or median_of(rounds.values()))]
        against = {round_: value for round_, value in of_base.get(measure.name, {}).items() if value > 0}
        if ratios := round_ratios(rounds, against):
            values[measure.name] += [*median_of(ratios), median_of(against.values()).value]
    return measures, values


def _version_of(case: Case, experiment: Experiment) -> str | None:
    if REVISION in case.options:
        return case.inputs_digest and f"inputs {case.inputs_digest:.8}"
    if case.library:
        return f"{case.library} ({case.plugin_digest:.8})" if case.plugin_digest else case.library
    digest = case.version or experiment.build_id
    return digest and f"build {digest:.8}"


def _store(db: Session, rows: list[tuple[dict[str, Any], dict[str, Any]]]) -> None:
    if not rows:
        return
    cases: dict[tuple[str, str], dict[str, Any]] = {}
    for case, _ in rows:
        cases.setdefault((case["key"], case["phase"]), case)["measures"] |= case["measures"]
    new = insert(TrendCase).values(list(cases.values()))
    upsert = new.on_conflict_do_update(
        index_elements=[TrendCase.algorithm, TrendCase.key, TrendCase.phase],
        set_={"measures": TrendCase.measures.concat(new.excluded.measures)},
    )
    ids = {
        (key, phase): id_
        for id_, key, phase in db.execute(upsert.returning(TrendCase.id, TrendCase.key, TrendCase.phase))
    }
    db.execute(insert(TrendPoint), [point | {"trend_case_id": ids[case["key"], case["phase"]]} for case, point in rows])
