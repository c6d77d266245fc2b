"""This machine as a member of an installation: it registers, shows that it is alive, and takes jobs."""

import contextlib
import logging
import threading
import time
from datetime import timedelta
from uuid import UUID

from sqlalchemy.exc import DBAPIError

from pkbench.db import Sessions, cause_of, is_outage
from pkbench.errors import UserError
from pkbench.experiments import line
from pkbench.experiments.models import Status
from pkbench.machines import service as machines
from pkbench.machines.models import HEARTBEAT, Obstacle
from pkbench.redaction import redact
from pkbench.settings import Settings
from pkbench_worker.hardware import identify
from pkbench_worker.host_lock import host_lock
from pkbench_worker.job import Job
from pkbench_worker.lease import Lease, LeaseLostError
from pkbench_worker.toolbox import Toolbox

_LOOK_FOR_CHANGES_S = 1

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings, sessions: Sessions) -> None:
        self.stopping = threading.Event()
        self._settings = settings
        self._sessions = sessions
        self._toolbox = Toolbox(settings)
        self._refreshing = threading.Lock()
        self.machine = identify(settings, self._toolbox.catalogue.cpu_extensions)

    def join(self) -> None:
        """Waits for the database and its migration, since they may be starting too."""
        with host_lock(self._settings.lock_file):
            pass  # A lock that cannot be opened stops the worker now, and not each job later.
        eager_until = time.monotonic() + 10
        while True:
            try:
                return self._register(self._toolbox)
            except DBAPIError as error:
                eager = time.monotonic() < eager_until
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
        except DBAPIError as error:
            log.warning("work goes on when the database is back: %s", cause_of(error))

    def _next_in_line(self) -> UUID | None:
        catalogue = self._current_toolbox().catalogue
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
            Job(lease, self._current_toolbox(), self.stopping).run()
        except Exception as error:
            if isinstance(error, LeaseLostError) or is_outage(error):
                raise
            # A fault of ours would only happen again, so it ends the experiment instead of queueing it.
            log.exception("experiment %s failed", lease.experiment_id, extra={"experiment": lease.experiment_id})
            lease.end(Status.FAILED, f"the worker failed: {type(error).__name__}: {redact(str(error))[:500]}")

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
