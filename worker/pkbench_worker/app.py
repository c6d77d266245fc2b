"""The worker's process: one Celery task, run in the main thread, one job at a time."""

import gc
import logging
import threading
import warnings
from uuid import UUID

from celery import signals
from celery.exceptions import SecurityWarning

from pkbench import db
from pkbench.embedded.worker import READY_LINE
from pkbench.errors import BadInputError
from pkbench.queue import COMMON_QUEUE, RUN_TASK, celery_app, machine_queue
from pkbench.settings import Settings
from pkbench_worker.worker import Worker

log = logging.getLogger(__name__)


def work(settings: Settings) -> None:
    if not settings.database_url or not settings.broker_url:
        raise BadInputError("a worker needs PKBENCH_DATABASE_URL and PKBENCH_BROKER_URL; `pkbench serve` has its own")
    worker = Worker(settings, db.sessions_of(db.connect(settings.database_url)))
    worker.join()
    threading.Thread(target=worker.beat, name="heartbeat", daemon=True).start()

    app = celery_app(settings.broker_url)

    @app.task(name=RUN_TASK)
    def run_experiment(experiment_id: str) -> None:
        worker.take(UUID(experiment_id))

    @signals.worker_ready.connect
    def announce(**_: object) -> None:
        # What is loaded by now stays for good, and scanning it again would take a core from a running case.
        gc.freeze()
        log.info("%s (%s) is %s", worker.machine.name, worker.machine.id, READY_LINE)

    # Celery would wait for the job to end. This makes the job hand itself back instead.
    @signals.worker_shutting_down.connect
    def interrupt(**_: object) -> None:
        worker.stopping.set()

    # Celery's warning about root concerns pickled messages, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    queues = f"{COMMON_QUEUE},{machine_queue(worker.machine.id)}"
    alone = ["--pool=solo", "--concurrency=1", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    try:
        app.worker_main(["--quiet", "worker", f"--queues={queues}", *alone])
    finally:
        worker.stopping.set()
        worker.report_presence(online=False)
