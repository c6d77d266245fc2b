"""This machine as a member of an installation: it registers, shows that it is alive, and takes jobs."""

import contextlib
import logging
import math
import threading
import time
from datetime import timedelta
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from pkbench.db import Sessions, cause_of, is_outage
from pkbench.errors import UnavailableError, UserError
from pkbench.experiments import line
from pkbench.experiments.models import Experiment, Status
from pkbench.machines import service as machines
from pkbench.machines.models import HEARTBEAT, Obstacle
from pkbench.redaction import redact
from pkbench.settings import Settings
from pkbench.trends.summaries import catch_up
from pkbench_worker.allocation import allocation_for
from pkbench_worker.child import InterruptedRunError
from pkbench_worker.commit_jobs import advance_commit_jobs
from pkbench_worker.commit_records import name_commit, record_history, unknown_commits
from pkbench_worker.hardware import identify
from pkbench_worker.host_lock import host_lock
from pkbench_worker.job import Job
from pkbench_worker.lease import Lease, LeaseLostError
from pkbench_worker.programs.history import History
from pkbench_worker.sampling import CaseError
from pkbench_worker.toolbox import Toolbox

_LOOK_FOR_CHANGES_S = 1

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings, sessions: Sessions) -> None:
        self.stopping = threading.Event()
        self._settings = settings
        self._sessions = sessions
        self._allocation = allocation_for(settings)
        self._toolbox = Toolbox(settings)
        self._refreshing = threading.Lock()
        self._programs_read: set[str] = set()
        host = identify(settings, self._toolbox.catalogue.cpu_extensions)
        self.machine = self._allocation.as_machine(host, settings.machine_name) if self._allocation else host

    def join(self, patience_s: float = math.inf) -> None:
        """Waits for the database and its migration, since they may be starting too."""
        with host_lock(self._settings.lock_file):
            pass  # A lock that cannot be opened stops the worker now, and not each job later.
        started = time.monotonic()
        while True:
            try:
                return self._register(self._toolbox)
            except DBAPIError as error:
                waited_s = time.monotonic() - started
                if waited_s > patience_s:
                    raise UnavailableError(f"the database is not available: {cause_of(error)}") from None
                eager = waited_s < 10
                if not eager:
                    log.warning("waiting for the database, migrated by this version: %s", cause_of(error))
                time.sleep(0.05 if eager else 2)

    def beat(self) -> None:
        """Also publishes a new or changed manifest or plug-in, so that it needs no restart."""
        due = 0.0
        while not self.stopping.wait(_LOOK_FOR_CHANGES_S):
            if time.monotonic() >= due:
                self.report_presence(online=True)
                due = time.monotonic() + HEARTBEAT.total_seconds()
            try:
                self._current_toolbox()
            except (UserError, OSError, DBAPIError) as error:
                log.warning("cannot renew the catalogue: %s", cause_of(error))

    def report_presence(self, *, online: bool) -> None:
        try:
            with self._sessions.begin() as db:
                known = machines.report_presence(db, self.machine.id, online=online)
            if online and not known:  # The database was replaced, as by a restore.
                self._register(self._toolbox)
        except DBAPIError as error:
            log.warning("cannot reach the database: %s", cause_of(error))
        else:
            self._note_heartbeat()

    def run_waiting(self) -> None:
        """Until the line has nothing for this machine. If anything is in the way, a later call goes on."""
        try:
            while not self.stopping.is_set() and (experiment_id := self._next_in_line()):
                with host_lock(self._settings.lock_file) as held:
                    if not held:
                        with self._sessions.begin() as db:
                            return machines.report_obstacle(db, [self.machine.id], Obstacle.HOST)
                    self._take(experiment_id)
                    self._follow_up(experiment_id)
            self._read_new_repositories()
        except DBAPIError as error:
            log.warning("work goes on when the database is back: %s", cause_of(error))

    def _next_in_line(self) -> UUID | None:
        catalogue = self._current_toolbox().catalogue
        advance_commit_jobs(self._sessions, self.machine.id, self._history_of)
        with self._sessions.begin() as db:
            return line.next_for(db, self.machine.id, catalogue)

    def _take(self, experiment_id: UUID) -> None:
        length = timedelta(seconds=self._settings.lease_seconds)
        if not (lease := Lease.claim(self._sessions, experiment_id, self.machine.id, length)):
            return
        about = {"experiment": experiment_id, "machine": self.machine.name}
        log.info("running experiment %s", experiment_id, extra=about)
        try:
            with lease.renewed():
                self._run(lease)
            log.info("done with experiment %s", experiment_id, extra=about)
        except LeaseLostError:
            log.warning("experiment %s is no longer this worker's", experiment_id, extra=about)

    def _run(self, lease: Lease) -> None:
        try:
            self._record_nodes(lease)
            Job(lease, self._current_toolbox(), self.stopping).run()
        except Exception as error:
            if isinstance(error, LeaseLostError) or is_outage(error):
                raise
            # A fault of ours would only happen again, so it ends the experiment instead of queueing it.
            log.exception("experiment %s failed", lease.experiment_id, extra={"experiment": lease.experiment_id})
            lease.end(Status.FAILED, f"the worker failed: {type(error).__name__}: {redact(str(error))[:500]}")

    def _record_nodes(self, lease: Lease) -> None:
        if self._allocation:
            with lease.writing() as db:
                experiment = db.get_one(Experiment, lease.experiment_id)
                experiment.slurm_jobs = self._allocation.added_to(experiment.slurm_jobs, experiment.rounds_done)

    def _follow_up(self, experiment_id: UUID) -> None:
        """Derives now what lists and trends would otherwise wait for."""
        with self._sessions() as db:
            algorithms = db.scalar(select(Experiment.algorithms).where(Experiment.id == experiment_id)) or []
        for name in algorithms:
            if history := self._history_of(name):
                # The experiment has just fetched it.
                history.repository.fetched = True
                self._record_history(name, history)
                with self._sessions.begin() as db:
                    name_commit(db, experiment_id)
        catch_up(self._sessions, Experiment.id == experiment_id)

    def _read_new_repositories(self) -> None:
        """For results from an earlier release or another installation, whose commits no worker has looked up."""
        for name in self._toolbox.registry.programs.keys() - self._programs_read:
            with self._sessions() as db:
                history = self._history_of(name) if unknown_commits(db, name) else None
            if history:
                self._record_history(name, history)
            self._programs_read.add(name)

    def _history_of(self, program: str) -> History | None:
        return self._toolbox.history_of(program, self.stopping.is_set)

    def _record_history(self, program: str, history: History) -> None:
        try:
            record_history(self._sessions, program, history)
        except (CaseError, InterruptedRunError, OSError) as error:
            log.warning("the trends of %s may lack commits: %s", program, error)

    def _register(self, toolbox: Toolbox) -> None:
        with self._sessions.begin() as db:
            machines.register(db, self.machine, toolbox.binary.build, toolbox.catalogue)
            line.reconsider(db, self.machine.id)
        self._note_heartbeat()
        for broken in toolbox.registry.broken:
            log.warning("ignoring a manifest: %s", broken)

    def _note_heartbeat(self) -> None:
        """For `pkbench worker --check`, which is no reason to stop on a full or read-only disk."""
        with contextlib.suppress(OSError):
            self._settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._settings.heartbeat_file.touch()

    def _current_toolbox(self) -> Toolbox:
        with self._refreshing:
            if self._toolbox.outdated:
                self._register(fresh := Toolbox(self._settings))
                self._toolbox = fresh
            return self._toolbox
