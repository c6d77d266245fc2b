"""The worker's process: one Celery task, run in the main thread, one job at a time."""

import gc
import os
import threading
import warnings

from celery import signals
from celery.exceptions import SecurityWarning

from pkbench import db
from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.worker import READY_LINE
from pkbench.errors import BadInputError
from pkbench.queue import RUN_TASK, Queue, celery_app, machine_queue
from pkbench.settings import Settings
from pkbench_worker.worker import Worker


def work(settings: Settings) -> None:
    database_url, broker_url = _servers(settings)
    worker = Worker(settings, db.sessions_of(db.connect(database_url, longest_pause_s=settings.lease_seconds)))
    worker.join()
    threading.Thread(target=worker.beat, name="heartbeat", daemon=True).start()

    app, at_work = celery_app(broker_url), threading.Lock()

    @app.task(name=RUN_TASK)
    def run_waiting_experiments() -> None:
        with at_work:
            worker.run_waiting()

    @signals.worker_ready.connect
    def announce(**_: object) -> None:
        # What is loaded by now stays for good, and scanning it again would take a core from a running case.
        gc.freeze()
        print(f"{worker.machine.name} ({worker.machine.id}) is {READY_LINE}", flush=True)
        # For whatever was submitted while no worker was up.
        Queue(broker_url).call(worker.machine.id)

    def leave() -> None:
        with at_work:
            worker.report_presence(online=False)
            os._exit(0)

    # Celery would wait for the job to end, and then seconds for its read from Redis. The job hands itself back instead.
    @signals.worker_shutting_down.connect
    def interrupt(**_: object) -> None:
        worker.stopping.set()
        threading.Thread(target=leave).start()

    # Celery's warning about root concerns pickled messages, and ours are JSON.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    alone = ["--pool=solo", "--concurrency=1", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    app.worker_main(["--quiet", "worker", f"--queues={machine_queue(worker.machine.id)}", *alone])


def _servers(settings: Settings) -> tuple[str, str]:
    if settings.database_url and settings.broker_url:
        return settings.database_url, settings.broker_url
    running = None if settings.database_url or settings.broker_url else DataDir(settings.data_dir).running()
    if running and running.database_url and running.broker_url:
        return running.database_url, running.broker_url
    raise BadInputError("a worker needs PKBENCH_DATABASE_URL and PKBENCH_BROKER_URL, or `pkbench serve` running here")
