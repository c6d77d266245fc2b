"""`pkbench export` and `pkbench import`."""

import sys
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from pkbench import limits
from pkbench.cli.client import Server, connected
from pkbench.cli.files import printable, read_file, write_file


def export_experiments(
    ids: Annotated[list[UUID] | None, typer.Argument(metavar="[ID]...", help="By default all that have ended.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default standard output.")] = None,
    server: Server = None,
) -> None:
    """Write whole experiments to a file that `pkbench import` reads on any installation."""
    with connected(server, needs_worker=False) as client:
        content = client.request("GET", "/export", params={"experiment": list(map(str, ids or []))}).content
    if output is None:
        sys.stdout.buffer.write(content)
    else:
        write_file(output, content)


def import_experiments(
    file: Annotated[str, typer.Argument(help="An export file, or timings as CSV; - is standard input.")],
    name: Annotated[str | None, typer.Option(help="For CSV: the experiment's name.")] = None,
    unit: Annotated[str | None, typer.Option(help="For CSV that names none: ns, us, ms or s.")] = None,
    decimal: Annotated[str | None, typer.Option(help="For CSV in which 1.234 is ambiguous: point or comma.")] = None,
    server: Server = None,
) -> None:
    """Store the experiments of a file, all or none. Those that are here already are skipped."""
    content = read_file(file, limits.IMPORT_BYTES)
    given = {key: value for key, value in {"name": name, "unit": unit, "decimal": decimal}.items() if value}
    with connected(server, needs_worker=False) as client:
        outcome = client.json("POST", "/import", content=content, params=given)
    for note in outcome["notes"]:
        print(printable(note), file=sys.stderr)
    for kind in ("imported", "already_present"):
        for experiment in outcome[kind]:
            print(experiment["id"], kind.replace("_", " ") + ":", printable(experiment["name"]))
