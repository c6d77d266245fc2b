from collections.abc import Iterator
from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import StreamingResponse

from pkbench.access.dependencies import MAY_ADMINISTER
from pkbench.catalogue.merge import merge_algorithms
from pkbench.dependencies import Db, ThisServer
from pkbench.documents import decode_text
from pkbench.downloads import attachment
from pkbench.machines.service import known_catalogues
from pkbench.specs.schema import Name
from pkbench.transfer import archive
from pkbench.transfer.format import ExportFile
from pkbench.transfer.sheets import DecimalMark
from pkbench.transfer.timings import Unit, read_timings

router = APIRouter(tags=["export and import"])

_ANY_FILE = {"schema": {"type": "string", "format": "binary"}}
_TAKES_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": _ANY_FILE}}}


async def _body(request: Request) -> bytes:
    return await request.body()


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
def import_experiments(
    body: Annotated[bytes, Depends(_body)],
    db: Db,
    name: Annotated[Name | None, Query(description="For CSV: the experiment's name")] = None,
    unit: Annotated[Unit | None, Query(description="For CSV whose time column names no unit")] = None,
    decimal: Annotated[DecimalMark | None, Query(description="For CSV in which 1.234 could mean two things")] = None,
) -> archive.Imported:
    """Reads an export file, or timings as CSV. Stores all of it or nothing, and skips what is here already."""
    text = decode_text(body)
    if text.lstrip().startswith("{"):
        return archive.store(db, archive.read_export(text))
    algorithms = merge_algorithms(catalogue for _, catalogue in known_catalogues(db))
    records, notes = read_timings(text, algorithms, name, unit, decimal)
    return archive.store(db, records).model_copy(update={"notes": notes})
