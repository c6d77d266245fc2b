import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi_offline import FastAPIOffline

from pkbench import __version__, limits, paths
from pkbench.access import routes as access
from pkbench.access.dependencies import MAY_READ
from pkbench.api import catalogue, health, machines, monitoring
from pkbench.api.dashboard import Dashboard
from pkbench.api.guards import BodyLimit, OwnSiteOnly
from pkbench.api.headers import SecurityHeaders
from pkbench.api.problems import PROBLEMS, handle_errors
from pkbench.commits import routes as commits
from pkbench.dependencies import Server
from pkbench.experiments import routes as experiments
from pkbench.experiments.progress import Broadcast
from pkbench.experiments.sweeper import sweep_until
from pkbench.figures import routes as figures
from pkbench.gates import routes as gates
from pkbench.libraries import routes as libraries
from pkbench.papers import routes as papers
from pkbench.report import routes as report
from pkbench.results import routes as results
from pkbench.transfer import routes as transfer
from pkbench.trends import routes as trends
from pkbench.trends.summaries import judge_stored_gates

PREFIX = "/api/v1"
_DESCRIPTION = """
Submit a spec to `POST /experiments`, follow its `events` or poll it, then read its `results`.
Every timing is checked before it counts, and every speedup has a named baseline and a 95% interval.
On loopback no token is needed. Elsewhere each route names the role that it needs.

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
    api = APIRouter(prefix=PREFIX, responses=PROBLEMS)
    measuring = experiments, results, report, figures, gates, commits, trends, transfer
    for domain in (*measuring, papers, libraries, catalogue, machines, monitoring):
        api.include_router(domain.router, dependencies=[MAY_READ])
    for open_to_all in (access, health):
        api.include_router(open_to_all.router)
    app.include_router(api)
    return app


def create_app(server: Server, host: str) -> FastAPI:
    app = describe_app()
    app.state.server = server
    app.state.broadcast = Broadcast(server)
    # As the router's default and not a mount, so that a route's wrong method is still a 405.
    # Browsers keep its files, so they repay harder compression than the API's answers do.
    app.router.default = GZipMiddleware(Dashboard(paths.UI_DIR), compresslevel=6)
    handle_errors(app)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    posted_figures = {f"{PREFIX}/figures/{form}": limits.FIGURE_BYTES for form in ("pdf", "pgfplots", "table")}
    imports = dict.fromkeys((f"{PREFIX}/import", f"{PREFIX}/import/preview"), limits.EXPORT_BYTES)
    app.add_middleware(BodyLimit, larger=imports | posted_figures)
    app.add_middleware(OwnSiteOnly, hosts=[host, *server.settings.host_names], public_url=server.settings.public_url)
    app.add_middleware(SecurityHeaders)
    app.add_middleware(monitoring.ObserveRequests)
    return app


@asynccontextmanager
async def _sweeping(app: FastAPI) -> AsyncIterator[None]:
    server: Server = app.state.server
    arguments = server.stopping, server.sessions, server.queue, server.settings
    sweeper = threading.Thread(target=sweep_until, args=arguments, daemon=True)
    sweeper.start()
    threading.Thread(target=judge_stored_gates, args=(server.sessions,), daemon=True).start()
    yield
    server.stopping.set()
    sweeper.join(timeout=1)
