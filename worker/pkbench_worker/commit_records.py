"""Stores what the server needs of a program's repository: its branches, and each commit's parent, subject and date."""

from collections.abc import Iterable
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from pkbench.catalogue.schema import REVISION, SIDE
from pkbench.commits.models import Branch, Commit
from pkbench.db import Sessions
from pkbench.experiments.models import Case, Experiment
from pkbench_worker.programs.history import History, LoggedCommit

_RECENT_EXPERIMENTS = 200


def record_history(
    sessions: Sessions, program: str, history: History, commits: Iterable[LoggedCommit] = (), branch: str | None = None
) -> None:
    """Stores the given commits, every commit that has been measured, and the branches that anyone has named."""
    with sessions() as db:
        tips = {one.name: one.tip for one in db.scalars(select(Branch).where(Branch.program == program))}
        recent = select(Experiment.branch).where(Experiment.algorithms.contains([program]))
        labels = db.scalars(recent.order_by(Experiment.created_at.desc()).limit(_RECENT_EXPERIMENTS)).all()
        unknown = unknown_commits(db, program)
    names = {history.default_branch, branch, *tips, *labels}
    branches = {name: tip for name, tip in history.branches.items() if name in names}
    moved = [tip for name, tip in branches.items() if tip != tips.get(name)]
    found = [*commits, *history.lookup(unknown), *(one for tip in moved for one in history.first_parents(tip))]

    with sessions.begin() as db:
        seen = select(Commit.hash).where(Commit.program == program, Commit.parent.is_not(None))
        known = set(db.scalars(seen)) if found else set()
        if new := {one.hash: one._asdict() | {"program": program} for one in found if one.hash not in known}:
            # An import may have named it first.
            fields = {name: insert(Commit).excluded[name] for name in LoggedCommit._fields}
            upsert = insert(Commit).on_conflict_do_update(index_elements=[Commit.program, Commit.hash], set_=fields)
            db.execute(upsert, [new[commit] for commit in sorted(new)])
        for name, tip in sorted(branches.items()):
            state = {"tip": tip, "is_default": name == history.default_branch}
            stored = insert(Branch).values(program=program, name=name, **state)
            db.execute(stored.on_conflict_do_update(index_elements=[Branch.program, Branch.name], set_=state))


def unknown_commits(db: Session, program: str) -> list[str]:
    """The commits that cases ran and that no worker has looked up yet."""
    seen = select(Commit.hash).where(Commit.program == program, Commit.hash == Case.version, Commit.parent.is_not(None))
    ran = (Case.algorithm == program) & Case.version.is_not(None) & Case.options.has_key(REVISION)
    return [str(version) for version in db.scalars(select(Case.version).distinct().where(ran, ~seen.exists()))]


def name_commit(db: Session, experiment_id: UUID) -> None:
    """Gives an experiment of one commit, or a gate, that commit's subject and date."""
    if not (experiment := db.get(Experiment, experiment_id)):
        return
    ran = {(case.algorithm, case.version) for case in experiment.cases if case.options.get(SIDE) != "base"}
    if len(ran) == 1 and None not in (key := ran.pop()) and (commit := db.get(Commit, key)):
        experiment.commit = experiment.commit or commit.hash
        experiment.commit_subject, experiment.committed_at = commit.subject, commit.committed_at
