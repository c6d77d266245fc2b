"""The Celery queue. PostgreSQL is the record of a job; a message only calls a machine to look at the line."""

import logging
import os
import ssl

from celery import Celery
from kombu import Connection
from kombu.exceptions import OperationalError
from redis import RedisError

RUN_TASK = "pkbench.run_waiting_experiments"
_BROKER_ERRORS = (OperationalError, RedisError, OSError)

log = logging.getLogger(__name__)


def machine_queue(machine_id: str) -> str:
    return f"pkbench.{machine_id}"


def celery_app(broker_url: str) -> Celery:
    # These are meant for another project's Celery, and would win over any setting here.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("pkbench", broker=broker_url, set_as_current=False)
    app.conf.update(
        # By default Kombu accepts any certificate. Options in the URL, such as ssl_ca_certs, take this one's place.
        broker_use_ssl=broker_url.lower().startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        # With any limit, one acknowledgement lost in a restart of Redis stops the worker from fetching for good.
        worker_prefetch_multiplier=0,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={
            # A lost call is made again by the sweeper, and a lost job by its lease.
            "ack_emulation": False,
            # Without a timeout, publishing to a frozen Redis hangs. An idle worker's blocking read must end before it.
            "socket_timeout": 5,
            "socket_connect_timeout": 5,
            "polling_interval": 4,
        },
    )
    return app


class Queue:
    def __init__(self, broker_url: str) -> None:
        self._app = celery_app(broker_url)

    def load(self) -> None:
        """Loads Celery's Redis transport now, which the first submission would otherwise wait for."""
        with self._connection() as connection:
            log.debug("publishing through %s with %s", connection.transport, self._app.amqp.router)

    def call(self, machine_id: str) -> bool:
        """Tells a machine to look for work.

        Returns False if the broker is down, which loses nothing, since workers also look by themselves.
        """
        try:
            with self._connection() as connection:
                self._app.send_task(RUN_TASK, queue=machine_queue(machine_id), connection=connection)
        except _BROKER_ERRORS as error:
            log.warning("experiments start late until the broker is back: %s", error)
            return False
        return True

    def answers(self) -> bool:
        try:
            with self._connection() as connection:
                return bool(connection.default_channel.client.ping())  # type: ignore[attr-defined]
        except _BROKER_ERRORS:
            return False

    def _connection(self) -> Connection:
        return self._app.connection_for_write(transport_options={"max_retries": 0})
