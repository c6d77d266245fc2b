"""`pkbench measure`: submit a spec, follow it, and print its results."""

import csv
import enum
import io
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import httpx
import typer
from pydantic_core import to_json
from typer.core import TyperCommand

from pkbench import slurm
from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import as_text
from pkbench.cli.client import Client, Server, connected, disposable_instance
from pkbench.cli.handover import check_output_path, save_export, save_reports
from pkbench.cli.preview import print_estimate, print_warnings
from pkbench.cli.progress import Key, Patience, follow, submit
from pkbench.cli.spec_flags import GivenSpec, SpecWords
from pkbench.cli.table import print_comparison, print_results
from pkbench.errors import UserError
from pkbench.results.references import FASTEST, OWN
from pkbench.settings import Settings


class Format(enum.StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


class Command(TyperCommand):
    """Its help ends with the catalogue of the local binary."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        try:
            catalogue = describe(Settings().native_binary)
        except UserError:
            return
        for algorithm in catalogue.algorithms:
            with formatter.section(f"Axes of --algorithm {algorithm.name}"):
                formatter.write_dl(
                    [
                        (f"--{axis.name.replace('_', '-')}", f"{axis.allowed()}  [default: {as_text(axis.default)}]")
                        for axis in algorithm.axes
                    ]
                )


def measure(
    words: SpecWords = None,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="Start from a preset instead of a file.")] = None,
    full: Annotated[bool, typer.Option("--full", help="The preset's whole grid.")] = False,
    output_format: Annotated[Format, typer.Option("--format")] = Format.TABLE,
    reference: Annotated[
        str | None,
        typer.Option(
            help="The baseline: own, fastest, an implementation's serial run, or AXIS=VALUE. By default the table "
            "takes one that suits the spec, and files take own."
        ),
    ] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only count the cases and estimate the time.")] = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also save a report: one page if FILE ends in .html, else LaTeX in a ZIP."),
    ] = None,
    idempotency_key: Key = None,
    patience: Patience = 60,
    server: Server = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also save it for `pkbench import`. In a Slurm job, it is saved only there."),
    ] = None,
) -> None:
    """Measure a spec, store the experiment, and print its results.

    SPEC is a YAML or JSON file, or - for standard input. Any field or option of a spec can also be a flag, which
    overrides the file. Lists have commas:

    \b
      pkbench measure --algorithm rsa --key-bits 1024,2048 --threads 1,2 --crt true,false --rounds 6

    A count can also be a range, as in 1..8 or '1..64*2', and threads and processes can be auto, which scales to the
    machine. --placement compact,spread compares two ways of pinning them.

    Exits 0 if every case was measured, 1 if one failed or the experiment was cancelled, and 2 on bad input.
    """
    in_job = bool(slurm.job_id()) and not server
    if in_job:
        # Before the spec is read, since that may use up standard input.
        slurm.leave_login_node([sys.executable, *sys.orig_argv[1:]])
    given = GivenSpec(words or [], preset, full=full)
    for flag, path in {"--report": report, "--export": export}.items():
        if path:
            check_output_path(path, flag)
    stop_time = slurm.stop_time() if in_job else None
    with disposable_instance(patience) if in_job and export else connected(server, patience_s=patience) as client:
        # A mistyped address should fail at once. Patience is for a server that has answered before.
        client.request_once("GET", "/health")
        spec = given.spec_for(client)
        if reference not in (None, OWN, FASTEST):
            # Now, and not after a long run.
            client.request("POST", "/specs/references", json=spec.model_dump(), params={"reference": reference})
        preview = client.json("POST", "/experiments/preview", json=spec.model_dump())
        print_warnings(preview)
        if estimate:
            print_estimate(preview)
            return
        submitted = submit(client, "/experiments", spec, idempotency_key)
        group = follow(client, submitted, stop_time, salvage=bool(export))
        # Each is tried whatever became of those before it: a disk may be full, and `head` stops reading the table.
        with ExitStack() as last_first:
            if report:
                last_first.callback(save_reports, client, group, report, reference)
            last_first.callback(_print_group, client, group, output_format, reference)
            if export:
                save_export(client, [experiment["id"] for experiment in group], export)
    unfinished = [experiment for experiment in group if experiment["status"] != "finished"]
    for experiment in unfinished:
        print(f"pkbench: the experiment {experiment['status']}: {experiment['error'] or 'on request'}", file=sys.stderr)
    raise typer.Exit(1 if unfinished else 0)


def _print_group(client: Client, group: list[dict[str, Any]], output_format: Format, reference: str | None) -> None:
    """Several machines' rows make one CSV or JSON table, in which the column `machine` tells them apart."""

    def fetch(name: str) -> list[httpx.Response]:
        paths = (f"/experiments/{experiment['id']}/{name}" for experiment in group)
        return [client.request("GET", path, params={"reference": reference or OWN}) for path in paths]

    if output_format is Format.JSON:
        sys.stdout.buffer.write(to_json([row for table in fetch("results") for row in table.json()]) + b"\n")
    elif output_format is Format.CSV:
        sys.stdout.buffer.write(_joined([table.text for table in fetch("results.csv")]).encode())
    else:
        for experiment in group:
            print_results(client, experiment, reference)
        if len(group) > 1:
            print_comparison(client, group)
    sys.stdout.flush()


def _joined(tables: list[str]) -> str:
    """Two machines may know different options, and so have different columns."""
    if len(tables) == 1:
        return tables[0]
    readers = [csv.DictReader(io.StringIO(table, newline="")) for table in tables]
    joined = io.StringIO()
    writer = csv.DictWriter(joined, list(dict.fromkeys(name for reader in readers for name in reader.fieldnames or [])))
    writer.writeheader()
    for reader in readers:
        writer.writerows(reader)
    return joined.getvalue()
