"""The Celery queue. PostgreSQL is the record of a job; a message only tells a worker which id to look at."""

import logging
from uuid import UUID

from celery import Celery
from kombu.exceptions import OperationalError

RUN_TASK = "pkbench.run_experiment"
COMMON_QUEUE = "pkbench"

log = logging.getLogger(__name__)


def machine_queue(machine_id: str) -> str:
    return f"{COMMON_QUEUE}.{machine_id}"


def celery_app(broker_url: str) -> Celery:
    app = Celery("pkbench", broker=broker_url, set_as_current=False)
    app.conf.update(
        # Leases do the redelivery. Celery's own would start a long job twice, and a crashing one for ever.
        task_acks_late=False,
        # A prefetched job would be stranded behind a long one.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        task_ignore_result=True,
        task_publish_retry=False,
        task_default_queue=COMMON_QUEUE,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # Without a timeout, publishing to a frozen Redis hangs. An idle worker's blocking read must end before it.
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 5, "polling_interval": 4},
    )
    return app


class Queue:
    def __init__(self, broker_url: str) -> None:
        self._app = celery_app(broker_url)

    def load(self) -> None:
        """Celery loads its Redis transport on first use, which the first submission would otherwise wait for."""
        with self._app.connection_for_write() as connection:
            log.debug("publishing through %s with %s", connection.transport, self._app.amqp.router)

    def send(self, experiment_id: UUID, machine_id: str | None) -> None:
        """Never fails: the sweeper publishes again whatever is still waiting."""
        queue = machine_queue(machine_id) if machine_id else COMMON_QUEUE
        try:
            with self._app.connection_for_write(transport_options={"max_retries": 0}) as connection:
                self._app.send_task(RUN_TASK, args=[str(experiment_id)], queue=queue, connection=connection)
        except OperationalError as error:
            log.warning("experiment %s waits until the broker is back: %s", experiment_id, error)
