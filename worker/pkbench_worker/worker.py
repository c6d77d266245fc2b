"""This machine as a member of an installation: it registers, shows that it is alive, and takes jobs."""

import logging
import threading
from datetime import timedelta
from uuid import UUID

from sqlalchemy.exc import DBAPIError, OperationalError

from pkbench.db import Sessions
from pkbench.experiments.models import Status
from pkbench.machines import service as machines
from pkbench.machines.models import HEARTBEAT
from pkbench.settings import Settings
from pkbench_worker.binary import Binary
from pkbench_worker.hardware import identify
from pkbench_worker.host_lock import host_lock
from pkbench_worker.job import Job
from pkbench_worker.lease import Lease, LeaseLostError

log = logging.getLogger(__name__)


class Worker:
    def __init__(self, settings: Settings, sessions: Sessions) -> None:
        self.stopping = threading.Event()
        self._settings = settings
        self._sessions = sessions
        self._binary = Binary(settings.native_binary)
        self.machine = identify(settings.machine_name, self._binary.catalogue.cpu_extensions)

    def join(self) -> None:
        """Waits for the database and its migration, since they may be starting too."""
        attempts = 0
        while True:
            try:
                return self._register()
            except DBAPIError as error:
                if (attempts := attempts + 1) % 100 == 0:
                    log.warning("waiting for the database: %s", str(error.orig).splitlines()[0])
                self.stopping.wait(0.05)

    def beat(self) -> None:
        while not self.stopping.wait(HEARTBEAT.total_seconds()):
            self.report_presence(online=True)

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

    def _register(self) -> None:
        with self._sessions.begin() as db:
            machines.register(db, self.machine, self._binary.build, self._binary.catalogue)

    def _claim(self, experiment_id: UUID) -> Lease | None:
        if self._binary.replaced:
            self._binary = Binary(self._settings.native_binary)
            self._register()
        length = timedelta(seconds=self._settings.lease_seconds)
        return Lease.claim(self._sessions, experiment_id, self.machine.id, self._binary.build.id, length)

    def _run(self, lease: Lease) -> None:
        try:
            Job(lease, self._binary, self.stopping).run()
        except (LeaseLostError, OperationalError):
            raise
        except Exception as error:
            # A fault of ours would only happen again, so it ends the experiment instead of queueing it.
            log.exception("experiment %s failed", lease.experiment_id)
            lease.end(Status.FAILED, f"the worker failed: {type(error).__name__}: {str(error)[:500]}")
