"""The `pkbench` command. To start quickly, it imports only what the command in hand needs."""

import gc
import importlib
import signal
import sys
from collections.abc import Iterable
from typing import Annotated

import typer
from pydantic import ValidationError

from pkbench import __version__
from pkbench.errors import UserError
from pkbench.redaction import redact

# Each command's module and function.
_COMMANDS = {
    "serve": ("serve", "serve"),
    "measure": ("measure", "measure"),
    "gate": ("gate", "gate"),
    "track": ("commits", "track"),
    "bisect": ("commits", "bisect"),
    "verify": ("verify", "verify"),
    "export": ("transfer", "export_experiments"),
    "import": ("transfer", "import_experiments"),
    "programs": ("programs", "programs"),
    "dry-run": ("programs", "dry_run"),
    "plugins": ("plugins", "plugins"),
    "worker": ("serve", "worker"),
    "token": ("tokens", "token"),
    "migrate": ("database", "migrate"),
    "backup": ("database", "backup"),
    "restore": ("database", "restore"),
    "doctor": ("doctor", "doctor"),
}
# A parser cannot know the catalogue's options, so it hands these commands every flag that is not their own.
_TAKE_SPEC_FLAGS = {"measure", "gate", "track", "bisect", "dry-run"}


def build_app(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_options)
    for name in names:
        module_name, function = _COMMANDS[name]
        module = importlib.import_module(f"{__name__}.{module_name}")
        command = getattr(module, function)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            settings = {"ignore_unknown_options": name in _TAKE_SPEC_FLAGS}
            app.command(name, cls=getattr(module, "Command", None), context_settings=settings)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"pkbench {__version__}")
        raise typer.Exit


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
    # Importing makes many objects and little garbage, and frequent collections would add a tenth to the start.
    gc.set_threshold(50_000)
    app = build_app([word for word in sys.argv[1:2] if word in _COMMANDS] or _COMMANDS)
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
    print(f"pkbench: {redact(message)}", file=sys.stderr)
    sys.exit(2)
