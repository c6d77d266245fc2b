"""`pkbench export` and `pkbench import`. Neither holds a file in memory."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

import typer

from pkbench.cli.client import Server, connected
from pkbench.cli.files import open_file, printable
from pkbench.cli.handover import save_export
from pkbench.errors import BadInputError

_CHUNK_BYTES = 2**16
_FORMATS = "export, csv, xlsx, hyperfine, google-benchmark, go or openssl-speed"
_UNENDED = ("queued", "running")


def _column(help_text: str) -> Any:
    return typer.Option(metavar="COLUMN", help=help_text)


def _label(help_text: str) -> Any:
    return typer.Option(help=help_text, rich_help_panel="For trends")


def _described_by_git(revision: str) -> dict[str, str]:
    """The server has no repository, so only here can a revision become a hash, a date and a subject."""
    command = ["git", "log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%H%n%cI%n%s"]
    command += ["--end-of-options", f"{revision}^{{commit}}", "--"]
    try:
        shown = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", errors="replace").stdout
    except (OSError, subprocess.CalledProcessError):
        shown = ""
    if shown:
        return dict(zip(("commit", "committed_at", "commit_subject"), shown.split("\n"), strict=False))
    if re.search(r"^(HEAD|@)$|[~^]", revision):
        raise BadInputError(f"git does not know {printable(revision)} in this folder; give the hash", "--commit")
    print(f"git does not know {printable(revision)} in this folder, so it is stored as given.", file=sys.stderr)
    return {"commit": revision}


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
        if output:
            save_export(client, ids or [], output)
        else:
            sys.stdout.buffer.writelines(client.download("/export", params={"experiment": list(map(str, ids or []))}))


def import_experiments(
    file: Annotated[str, typer.Argument(help="An export, a table or a harness's output; - is standard input.")],
    preview: Annotated[bool, typer.Option("--preview", help="Show how it would be read, and store nothing.")] = False,
    name: Annotated[str | None, typer.Option(help="For timings: the experiment's name; by default the file's.")] = None,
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
    format_: Annotated[str | None, typer.Option("--format", help=f"{_FORMATS}; usually not needed.")] = None,
    library_version: Annotated[str | None, typer.Option(help="Of Google Benchmark, if the file names none.")] = None,
    gomaxprocs: Annotated[str | None, typer.Option(help="Go's -cpu list, if the names leave it open.")] = None,
    commit: Annotated[str | None, _label("What was measured. In its repository, any revision such as HEAD.")] = None,
    commit_subject: Annotated[str | None, _label("By default as git says.")] = None,
    committed_at: Annotated[str | None, _label("Such as 2026-01-31T12:00:00Z; by default as git says.")] = None,
    branch: Annotated[str | None, _label("The commit's branch.")] = None,
    ci_url: Annotated[str | None, _label("A link to the CI job.")] = None,
    program: Annotated[str | None, _label("The cases' algorithm; by default the harness's name.")] = None,
    machine: Annotated[str | None, _label("A name for the machine that is the same in every import.")] = None,
    server: Server = None,
) -> None:
    """Store the experiments of a file, all or none. Those that are here already are skipped.

    It reads exports, tables as CSV or .xlsx, and the output of hyperfine, Google Benchmark, Go and openssl speed.

    A table's columns go by their titles; give several by repeating a flag, or with commas. A column that no flag names
    gets the role that it suggests. Where that is not clear, nothing is stored and the error names the flag.
    """
    columns = {"time": time, "threads": threads, "processes": processes, "round": round_, "axes": axes}
    reading = {"unit": unit, "across": across, "scaling": scaling, "blanks": blanks, "decimal": decimal}
    rest = {"metrics": metrics, "ignore": ignore, "name": name, "sheet": sheet, "format": format_}
    harness = {"library_version": library_version, "gomaxprocs": gomaxprocs}
    labels = {"commit_subject": commit_subject, "committed_at": committed_at, "branch": branch, "ci_url": ci_url}
    rest |= harness | labels | {"program": program, "machine": machine}
    filename = file != "-" and Path(file).name.encode(errors="replace").decode()
    given = {key: value for key, value in (columns | reading | rest | {"filename": filename}).items() if value}
    if commit:
        given = {**_described_by_git(commit), **given}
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
