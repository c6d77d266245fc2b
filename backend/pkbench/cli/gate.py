"""`pkbench gate`: fail a CI job when a revision is slower, or scales worse."""

import enum
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from pkbench.cli.client import Server, connected
from pkbench.cli.files import write_file
from pkbench.cli.progress import Key, Patience, follow, submit
from pkbench.cli.spec_flags import GivenSpec, SpecWords
from pkbench.errors import BadInputError


class Format(enum.StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"
    JUNIT = "junit"


_ROUTES = {Format.MARKDOWN: "/summary.md", Format.JSON: "", Format.JUNIT: "/junit.xml"}


def gate(
    words: SpecWords = None,
    base: Annotated[
        str | None, typer.Option(metavar="REV", help="The revision to compare with; A...B is their merge base.")
    ] = None,
    head: Annotated[str | None, typer.Option(metavar="REV", help="The revision under test.")] = None,
    base_experiment: Annotated[
        str | None, typer.Option(metavar="ID", help="Instead of --base: a stored experiment, unpaired.")
    ] = None,
    margin: Annotated[str, typer.Option(help="The slowdown to tolerate: 5%, 5 and 0.05 are the same.")] = "5%",
    calibrate: Annotated[
        bool, typer.Option("--calibrate", help="Run one revision against itself, and recommend a margin.")
    ] = False,
    output_format: Annotated[Format, typer.Option("--format", help="For standard output.")] = Format.MARKDOWN,
    markdown: Annotated[Path | None, typer.Option(help="Also write the summary to this file.")] = None,
    junit: Annotated[Path | None, typer.Option(help="Also write JUnit XML to this file.")] = None,
    json: Annotated[Path | None, typer.Option(help="Also write JSON to this file.")] = None,
    idempotency_key: Key = None,
    patience: Patience = 60,
    server: Server = None,
) -> None:
    """Decide whether --head is slower than --base, or scales worse.

    SPEC and its flags are those of `pkbench measure`; --commit, --branch and --ci-url label the run.

    Exits 0 on a pass, 1 on a regression, 2 on an error, and 3 if the timings cannot tell.
    """
    given = GivenSpec(words or [])
    sides = {"base": base, "head": head, "base_experiment": base_experiment}
    settings = {name: value for name, value in sides.items() if value is not None}
    query = settings | {"margin": str(read_margin(margin)), "calibrate": str(calibrate)}
    files = {Format.MARKDOWN: markdown, Format.JUNIT: junit, Format.JSON: json}
    with connected(server, patience_s=patience) as client:
        started = submit(client, "/gates", given.spec_for(client), idempotency_key, query)
        follow(client, started["experiment"])
        outputs = {kind: client.request("GET", f"/gates/{started['id']}{route}") for kind, route in _ROUTES.items()}
    sys.stdout.buffer.write(outputs[output_format].content)
    sys.stdout.flush()
    for kind, path in files.items():
        if path:
            write_file(path, outputs[kind].content)
    raise typer.Exit(outputs[Format.JSON].json()["exit_code"])


def read_margin(text: str) -> float:
    found = re.fullmatch(r"([0-9]*\.?[0-9]+) ?(%?)", text.strip())
    number = float(found[1]) if found else 0
    fraction = number / 100 if number >= 1 or (found and found[2]) else number
    if not 0 < fraction < 1:
        raise BadInputError(f"must lie between 0% and 100%, not {text!r}", "--margin")
    return fraction
