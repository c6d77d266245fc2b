from collections.abc import Iterator
from typing import Annotated
from uuid import UUID

from anyio import from_thread
from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse
from sqlalchemy.orm import Session

from pkbench.access.dependencies import MAY_ADMINISTER
from pkbench.catalogue.merge import merge_algorithms
from pkbench.catalogue.schema import Algorithm
from pkbench.dependencies import Db, ThisServer
from pkbench.downloads import attachment
from pkbench.experiments.models import Experiment
from pkbench.machines.service import known_catalogues
from pkbench.transfer import archive
from pkbench.transfer.files import read_file
from pkbench.transfer.format import ExportFile
from pkbench.transfer.options import ImportOptions, UnclearError
from pkbench.transfer.preview import ImportPreview, preview
from pkbench.transfer.timings import TableReading
from pkbench.trends.summaries import catch_up

router = APIRouter(tags=["export and import"])

_ANY_FILE = {"schema": {"type": "string", "format": "binary"}}
_TAKES_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": _ANY_FILE}}}


def _upload(request: Request) -> Iterator[bytes]:
    """The body as it arrives, for a route that runs in a thread."""
    chunks = request.stream()

    async def next_chunk() -> bytes:
        return await anext(chunks, b"")

    return iter(lambda: from_thread.run(next_chunk), b"")


Options = Annotated[ImportOptions, Query()]


@router.get("/export", response_model=ExportFile)
def export_experiments(
    db: Db,
    server: ThisServer,
    experiment: Annotated[list[UUID], Query(default_factory=list, description="By default all that have ended")],
) -> StreamingResponse:
    """Whole experiments, with machines, builds, cases and samples, in a file that `POST /import` reads."""
    chosen = archive.choose(db, experiment)

    def stream() -> Iterator[str]:
        with server.sessions() as own_db:
            yield from archive.write_export(own_db, [one.id for one in chosen])

    name = chosen[0].name if len(chosen) == 1 else "experiments"
    return StreamingResponse(stream(), media_type="application/json", headers=attachment(name, "pkbench.json"))


@router.post("/import", dependencies=[MAY_ADMINISTER], openapi_extra=_TAKES_FILE)
def import_experiments(request: Request, db: Db, server: ThisServer, options: Options) -> archive.Imported:
    """Reads an export file, or a table of timings. Stores all of it or nothing, and skips what is here already.

    A table whose reading is not clear is refused, and `detail` names each column and the parameter that settles it.
    """
    file = read_file(_upload(request), options, _algorithms(db))
    if not isinstance(file, TableReading):
        outcome = archive.store(db, file)
    elif file.questions:
        raise UnclearError(*file.questions)
    else:
        outcome = archive.store(db, file.parts()).model_copy(update={"notes": file.notes})
    catch_up(server.sessions, Experiment.imported_at.is_not(None))
    return outcome


@router.post("/import/preview", dependencies=[MAY_ADMINISTER], openapi_extra=_TAKES_FILE)
def preview_import(request: Request, db: Db, options: Options) -> ImportPreview:
    """How `POST /import` would read the same file with the same parameters, and what it would ask. Stores nothing."""
    return preview(db, read_file(_upload(request), options, _algorithms(db)))


def _algorithms(db: Session) -> list[Algorithm]:
    return merge_algorithms(catalogue for _, catalogue in known_catalogues(db))
