"""The `pkbench` command. Commands import the server's libraries only when they need them, to start quickly."""

import signal
import sys
from typing import Annotated

import typer
from pydantic import ValidationError

from pkbench import __version__
from pkbench.cli import gate, measure, programs, serve, transfer, verify
from pkbench.cli.spec_flags import TAKES_SPEC_FLAGS
from pkbench.errors import UserError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(serve.serve)
app.command(cls=measure.MeasureCommand, context_settings=TAKES_SPEC_FLAGS)(measure.measure)
app.command(context_settings=TAKES_SPEC_FLAGS)(gate.gate)
app.command()(verify.verify)
app.command("export")(transfer.export_experiments)
app.command("import")(transfer.import_experiments)
app.command()(programs.programs)
app.command(context_settings=TAKES_SPEC_FLAGS)(programs.dry_run)
app.command()(serve.worker)
app.command()(serve.migrate)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pkbench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Checked, repeatable measurements of parallel public-key cryptography.

    The kernels are benchmark code. Do not use them to protect secrets.
    """


def main() -> None:
    # All three end a command the same way, so that it stops what it started. Under nohup, SIGHUP stays ignored.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number is not signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    try:
        app(prog_name="pkbench")
    except UserError as error:
        _fail(str(error))
    except ValidationError as invalid:
        if invalid.title != "Settings":
            raise
        first = invalid.errors()[0]
        _fail(f"PKBENCH_{str(first['loc'][0]).upper()}: {first['msg']}")


def _fail(message: str) -> None:
    print(f"pkbench: {message}", file=sys.stderr)
    sys.exit(2)
