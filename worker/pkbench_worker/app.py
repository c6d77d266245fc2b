"""The worker's process. Its main thread runs one job at a time, and Celery's tells it when to look for one."""

import contextlib
import gc
import logging
import math
import os
import signal
import sys
import threading
import time
from queue import Empty, SimpleQueue
from typing import Any, NoReturn

from pkbench import db, slurm
from pkbench.embedded.data_dir import DataDir
from pkbench.embedded.worker import READY_LINE
from pkbench.errors import BadInputError, UnavailableError
from pkbench.queue import RUN_TASK, celery_app, machine_queue
from pkbench.settings import Settings
from pkbench_worker.idleness import PATIENCE_S, Idleness
from pkbench_worker.worker import Worker

# Without a call, as while Redis is down.
_LOOK_ANYWAY_S = 5

log = logging.getLogger(__name__)


def work(settings: Settings, *, until_idle: bool) -> NoReturn:
    database_url, broker_url = _servers(settings)
    sessions = db.sessions_of(db.connect(database_url, longest_pause_s=settings.lease_seconds))
    worker = Worker(settings, sessions)
    stop_time = slurm.stop_time() if until_idle else None
    worker.join(PATIENCE_S if until_idle else math.inf)
    threading.Thread(target=worker.beat, name="heartbeat", daemon=True).start()
    # Unlike an Event, it may be used from a signal handler.
    calls: SimpleQueue[None] = SimpleQueue()
    _listen(broker_url, worker.machine.id, calls)

    def stop(*_: object) -> None:
        worker.stopping.set()  # A running job hands itself back.
        calls.put(None)

    for ending in (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT):
        signal.signal(ending, stop)
    if stop_time:
        signal.signal(signal.SIGALRM, stop)
        signal.alarm(max(1, round(stop_time - time.time())))
    # What is loaded by now stays for good, and scanning it again would take a core from a running case.
    gc.freeze()
    print(f"{worker.machine.name} ({worker.machine.id}) is {READY_LINE}", flush=True)

    status = 0
    try:
        reason = _take_jobs(worker, calls, Idleness(sessions, worker.machine.id) if until_idle else None)
        if until_idle:
            print(f"{worker.machine.name} is done: {reason}", flush=True)
    except UnavailableError as error:
        print(f"pkbench: {error}", file=sys.stderr)
        status = 2
    worker.stopping.set()
    worker.report_presence(online=False)
    # Celery would wait seconds for its read from Redis.
    os._exit(status)


def _take_jobs(worker: Worker, calls: SimpleQueue[None], idleness: Idleness | None) -> str:
    """Returns why it has stopped."""
    waited_s = 0.0
    while not worker.stopping.is_set():
        try:
            worker.run_waiting()
        except Exception:
            log.exception("cannot take a job")
        if idleness and not worker.stopping.is_set() and (reason := idleness.reason_to_leave(waited_s)):
            return reason
        before = time.monotonic()
        with contextlib.suppress(Empty):
            calls.get(timeout=_LOOK_ANYWAY_S)
        waited_s += time.monotonic() - before
    return "it was stopped, or its time is up; an unfinished experiment waits in line"


def _listen(broker_url: str, machine_id: str, calls: SimpleQueue[None]) -> None:
    app = celery_app(broker_url)

    @app.task(name=RUN_TASK)
    def run_waiting_experiments() -> None:
        calls.put(None)

    alone: dict[str, Any] = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    consumer = app.WorkController(queues=[machine_queue(machine_id)], pool="solo", concurrency=1, **alone)
    threading.Thread(target=consumer.start, name="calls", daemon=True).start()


def _servers(settings: Settings) -> tuple[str, str]:
    if settings.database_url and settings.broker_url:
        return settings.database_url, settings.broker_url
    running = None if settings.database_url or settings.broker_url else DataDir(settings.data_dir).running()
    if running and running.database_url and running.broker_url:
        return running.database_url, running.broker_url
    raise BadInputError("a worker needs PKBENCH_DATABASE_URL and PKBENCH_BROKER_URL, or `pkbench serve` running here")
