"""`pkbench export` and `pkbench import`. Neither holds a file in memory."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

import typer

from pkbench.cli.client import Server, connected
from pkbench.cli.files import open_file, printable
from pkbench.errors import BadInputError

_CHUNK_BYTES = 2**16
_UNENDED = ("queued", "running")


def _column(help_text: str) -> Any:
    return typer.Option(metavar="COLUMN", help=help_text)


def export_experiments(
    ids: Annotated[list[UUID] | None, typer.Argument(metavar="[ID]...", help="By default all that have ended.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="By default standard output.")] = None,
    server: Server = None,
) -> None:
    """Write whole experiments to a file that `pkbench import` reads on any installation."""
    with connected(server, needs_worker=False) as client:
        unended = (client.json("GET", "/experiments", params={"status": one, "limit": 1}) for one in _UNENDED)
        if not ids and any(page["items"] for page in unended):
            print("Experiments that are running or waiting are left out.", file=sys.stderr)
        chunks = client.download("/export", params={"experiment": list(map(str, ids or []))})
        if output is None:
            sys.stdout.buffer.writelines(chunks)
            return
        try:
            # An export that breaks off must not take the place of an earlier one.
            with tempfile.TemporaryFile() as whole:
                whole.writelines(chunks)
                whole.seek(0)
                with output.open("wb") as file:
                    shutil.copyfileobj(whole, file)
        except OSError as error:
            raise BadInputError(f"cannot write {output}: {error.strerror}") from None


def import_experiments(
    file: Annotated[str, typer.Argument(help="An export file, or timings as CSV or .xlsx; - is standard input.")],
    preview: Annotated[bool, typer.Option("--preview", help="Show how it would be read, and store nothing.")] = False,
    name: Annotated[str | None, typer.Option(help="For a table: the experiment's name; by default the file's.")] = None,
    time: Annotated[list[str] | None, _column("The time of a run. Several differ as --across says.")] = None,
    unit: Annotated[str | None, typer.Option(help="For times that name none: ns, us, ms, s, min or h.")] = None,
    threads: Annotated[str | None, _column("The count of threads.")] = None,
    processes: Annotated[str | None, _column("The count of processes.")] = None,
    round_: Annotated[str | None, typer.Option("--round", metavar="COLUMN", help="The number of a repeat.")] = None,
    axes: Annotated[list[str] | None, _column("Settings: rows that differ in one are different cases.")] = None,
    metrics: Annotated[list[str] | None, _column("Measurements other than the time.")] = None,
    ignore: Annotated[list[str] | None, _column("Columns to leave out.")] = None,
    across: Annotated[str | None, typer.Option(help="round, threads, processes, or a name for a setting.")] = None,
    scaling: Annotated[str | None, typer.Option(help="weak if the work grows with the workers, or strong.")] = None,
    blanks: Annotated[str | None, typer.Option(help="An empty setting has the value above it, or none.")] = None,
    decimal: Annotated[str | None, typer.Option(help="Where 1.234 is ambiguous: point or comma.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook; by default the first.")] = None,
    format_: Annotated[str | None, typer.Option("--format", help="export, csv or xlsx; usually not needed.")] = None,
    server: Server = None,
) -> None:
    """Store the experiments of a file, all or none. Those that are here already are skipped.

    A table's columns go by their titles; give several by repeating a flag, or with commas. A column that no flag names
    gets the role that it suggests. Where that is not clear, nothing is stored and the error names the flag.
    """
    columns = {"time": time, "threads": threads, "processes": processes, "round": round_, "axes": axes}
    reading = {"unit": unit, "across": across, "scaling": scaling, "blanks": blanks, "decimal": decimal}
    rest = {"metrics": metrics, "ignore": ignore, "name": name, "sheet": sheet, "format": format_}
    filename = file != "-" and Path(file).name.encode(errors="replace").decode()
    given = {key: value for key, value in (columns | reading | rest | {"filename": filename}).items() if value}
    with open_file(file) as opened, connected(server, needs_worker=False) as client:
        content = iter(lambda: opened.read(_CHUNK_BYTES), b"")
        outcome = client.json("POST", "/import" + "/preview" * preview, content=content, params=given, timeout=600)
    if preview:
        from pkbench.cli.import_preview import print_preview

        return print_preview(outcome)
    for note in outcome["notes"]:
        print(printable(note), file=sys.stderr)
    for kind in ("imported", "already_present"):
        for experiment in outcome[kind]:
            print(experiment["id"], kind.replace("_", " ") + ":", printable(experiment["name"]))
    return None
