"""A log line and a timing for each request, and the installation's state for Prometheus."""

import logging
import time
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pkbench.dependencies import Db, Server, ThisServer
from pkbench.experiments.models import Experiment, Status
from pkbench.machines.service import list_machines

router = APIRouter(tags=["installation"])
log = logging.getLogger("pkbench.requests")

# By the route's name, not its path, so that callers cannot make labels.
_REQUESTS = Histogram("pkbench_request_seconds", "Time until an answer's headers", ["route", "status"])


class ObserveRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def observing_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                status, seconds = message["status"], time.perf_counter() - started
                _REQUESTS.labels(getattr(scope.get("route"), "name", "other"), status).observe(seconds)
                facts = {"method": scope["method"], "path": scope["path"], "status": status, "seconds": seconds}
                # Most requests only look, every few seconds.
                level = logging.DEBUG if scope["method"] == "GET" and status < 400 else logging.INFO
                log.log(level, "%(method)s %(path)r %(status)s", facts, extra=facts | scope.get("state", {}))
            await send(message)

        await self._app(scope, receive, observing_send)


class _Installation(Collector):
    def __init__(self, db: Session, server: Server, streams: int) -> None:
        self._db, self._server, self._streams = db, server, streams

    def collect(self) -> Iterator[Metric]:
        counts = dict(self._db.execute(select(Experiment.status, func.count()).group_by(Experiment.status)).all())
        experiments = GaugeMetricFamily("pkbench_experiments", "Stored experiments", labels=["status"])
        for status in Status:
            experiments.add_metric([status], counts.get(status, 0))
        yield experiments

        online = GaugeMetricFamily("pkbench_machine_online", "Whether its worker is up", labels=["machine", "id"])
        for machine in list_machines(self._db):
            if machine.seen_at:
                online.add_metric([machine.name, machine.id], machine.online)
        yield online

        oldest = func.min(Experiment.created_at).filter(Experiment.status == Status.QUEUED)
        wait, lost = self._db.execute(
            select(func.extract("epoch", func.now() - oldest), func.sum(Experiment.lost_attempts))
        ).one()
        yield GaugeMetricFamily("pkbench_longest_wait_seconds", "Age of the oldest waiting experiment", wait or 0)
        yield GaugeMetricFamily("pkbench_lost_attempts", "Expired leases of stored experiments", lost or 0)
        yield GaugeMetricFamily("pkbench_broker_online", "Whether Redis answers", self._server.queue.answers())
        yield GaugeMetricFamily("pkbench_event_streams", "Open event streams", self._streams)


class MetricsResponse(Response):
    media_type = CONTENT_TYPE_PLAIN_0_0_4


@router.get("/metrics", response_class=MetricsResponse)
def get_metrics(db: Db, server: ThisServer, request: Request) -> MetricsResponse:
    """In Prometheus's text format."""
    installation = _Installation(db, server, len(request.app.state.broadcast.listeners))
    return MetricsResponse(generate_latest(installation) + generate_latest(REGISTRY))
