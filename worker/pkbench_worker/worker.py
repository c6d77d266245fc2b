"""This machine as a member of an installation: it registers, shows that it is alive, and takes jobs."""

import logging
import threading
import time
from datetime import timedelta
from uuid import UUID

from sqlalchemy.exc import DBAPIError, OperationalError

from pkbench.db import Sessions
from pkbench.errors import UserError
from pkbench.experiments.models import Status
from pkbench.machines import service as machines
from pkbench.machines.models import HEARTBEAT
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
        attempts = 0
        while True:
            try:
                return self._register(self._toolbox)
            except DBAPIError as error:
                if (attempts := attempts + 1) % 100 == 0:
                    log.warning("waiting for the database: %s", str(error.orig).splitlines()[0])
                self.stopping.wait(0.05)

    def beat(self) -> None:
        """Also publishes a new or changed manifest, so that it needs no restart."""
        due = 0.0
        pause_s = _LOOK_FOR_CHANGES_S if self._settings.programs_dir else HEARTBEAT.total_seconds()
        while not self.stopping.wait(pause_s):
            if time.monotonic() >= due:
                self.report_presence(online=True)
                due = time.monotonic() + HEARTBEAT.total_seconds()
            try:
                self._current_toolbox()
            except (UserError, OSError, DBAPIError) as error:
                log.warning("cannot renew the catalogue: %s", error)

    def report_presence(self, *, online: bool) -> None:
        try:
            with self._sessions.begin() as db:
                machines.report_presence(db, self.machine.id, online=online)
        except DBAPIError as error:
            log.warning("cannot reach the database: %s", error.orig)

    def take(self, experiment_id: UUID) -> None:
        with host_lock(self._settings.lock_file, self.stopping) as held:
            try:
                if held and (lease := self._claim(experiment_id)):
                    log.info("running experiment %s", experiment_id)
                    with lease.renewed():
                        self._run(lease)
            except LeaseLostError:
                log.warning("experiment %s is no longer this worker's", experiment_id)
            except OperationalError as error:
                log.warning("experiment %s will resume when its lease has expired: %s", experiment_id, error.orig)

    def _register(self, toolbox: Toolbox) -> None:
        with self._sessions.begin() as db:
            machines.register(db, self.machine, toolbox.binary.build, toolbox.catalogue)
        for broken in toolbox.registry.broken:
            log.warning("ignoring a manifest: %s", broken)

    def _current_toolbox(self) -> Toolbox:
        with self._refreshing:
            if self._toolbox.outdated:
                self._register(fresh := Toolbox(self._settings))
                self._toolbox = fresh
            return self._toolbox

    def _claim(self, experiment_id: UUID) -> Lease | None:
        length = timedelta(seconds=self._settings.lease_seconds)
        return Lease.claim(self._sessions, experiment_id, self.machine.id, length)

    def _run(self, lease: Lease) -> None:
        try:
            Job(lease, self._current_toolbox(), self.stopping).run()
        except (LeaseLostError, OperationalError):
            raise
        except Exception as error:
            # A fault of ours would only happen again, so it ends the experiment instead of queueing it.
            log.exception("experiment %s failed", lease.experiment_id)
            lease.end(Status.FAILED, f"the worker failed: {type(error).__name__}: {str(error)[:500]}")
