import threading
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi_offline import FastAPIOffline

from pkbench import __version__, limits, paths
from pkbench.api import health
from pkbench.api.dashboard import Dashboard
from pkbench.api.guards import BodyLimit, OwnSiteOnly
from pkbench.api.problems import handle_errors
from pkbench.catalogue import routes as catalogue
from pkbench.db import Sessions
from pkbench.experiments import routes as experiments
from pkbench.experiments.sweeper import sweep_until
from pkbench.gates import routes as gates
from pkbench.machines import routes as machines
from pkbench.papers import routes as papers
from pkbench.queue import Queue
from pkbench.report import routes as report
from pkbench.results import routes as results
from pkbench.schema import Problem
from pkbench.transfer import routes as transfer

PREFIX = "/api/v1"
_DESCRIPTION = """
Submit a spec to `POST /experiments`, follow its `events` or poll it, then read its `results`.
Every timing is checked before it counts, and every speedup has a named baseline and a 95% interval.

The kernels are benchmark code. Do not use them to protect secrets.
"""


def describe_app() -> FastAPI:
    """The routes alone, which is all that the OpenAPI document needs."""
    app = FastAPIOffline(
        title="pkbench",
        version=__version__,
        description=_DESCRIPTION,
        # ReDoc fetches its logo from another host, and so would Swagger UI's validator.
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
        lifespan=_sweeping,
    )
    api = APIRouter(
        prefix=PREFIX,
        responses={
            "4XX": {"model": Problem, "description": "Refused; `detail` says why"},
            503: {"model": Problem, "description": "The database or a worker is missing"},
        },
    )
    for domain in (experiments, results, report, gates, transfer, papers, catalogue, machines, health):
        api.include_router(domain.router)
    app.include_router(api)
    return app


def create_app(sessions: Sessions, queue: Queue, hosts: Collection[str] = ()) -> FastAPI:
    app = describe_app()
    app.state.sessions = sessions
    app.state.queue = queue
    # Set when the server is asked to end, so that event streams let it.
    app.state.stopping = threading.Event()
    # As the router's default and not a mount, so that a route's wrong method is still a 405.
    # Browsers keep its files, so they repay harder compression than the API's answers do.
    app.router.default = GZipMiddleware(Dashboard(paths.UI_DIR), compresslevel=6)
    handle_errors(app)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(BodyLimit, larger={f"{PREFIX}/import": limits.IMPORT_BYTES})
    app.add_middleware(OwnSiteOnly, hosts=hosts)
    return app


@asynccontextmanager
async def _sweeping(app: FastAPI) -> AsyncIterator[None]:
    state = app.state
    sweeper = threading.Thread(target=sweep_until, args=(state.stopping, state.sessions, state.queue), daemon=True)
    sweeper.start()
    yield
    state.stopping.set()
    sweeper.join(timeout=1)
