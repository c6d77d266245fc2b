"""`pkbench plugins`. It works on this machine's folder; the API never takes code or a path."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from pkbench import paths
from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import Algorithm, Catalogue, Plugin
from pkbench.cli.client import Client
from pkbench.embedded.data_dir import DataDir
from pkbench.errors import UserError
from pkbench.plugins import adding, store
from pkbench.settings import Settings

_PATIENCE_S = 10

plugins = typer.Typer(add_completion=False)


@plugins.callback(invoke_without_command=True)
def list_plugins(context: typer.Context) -> None:
    """List, add and remove the libraries that this machine's worker measures.

    Alone, it lists each plug-in's name, library, digest and algorithms, and says what cannot run and why.
    """
    if context.invoked_subcommand:
        return
    settings = Settings()
    added = store.installed(settings.plugins_dir)
    files = store.bundled(settings.native_binary) | added
    catalogue = describe(settings.native_binary, added)
    for plugin in catalogue.plugins:
        print(*_lines(catalogue, plugin, files.get(plugin.name)), sep="\n")
    for file in sorted(set(settings.plugins_dir.glob("*.so")) - set(added.values())):
        print(f"{file} is ignored: no plug-in may have that name")


@plugins.command(epilog=f"The header is {paths.PLUGIN_SOURCES}/pkbench_plugin.h, and an example {paths.EXAMPLE_PLUGIN}")
def add(
    source: Annotated[str, typer.Argument(help="aws-lc, openssl, or the path of a C or C++ file or a shared object.")],
    name: Annotated[
        str | None,
        typer.Option("--as", metavar="NAME", help="By default the file's name, aws-lc, or openssl-VERSION."),
    ] = None,
    prefix: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Where its library is: DIR/include and DIR/lib. For openssl, /usr by default."
        ),
    ] = None,
) -> None:
    """Build a plug-in and add it as an implementation, in place of any that has its name.

    CC, CXX, CFLAGS and LDFLAGS are honoured. GMP and libcrypto are linked if their headers are included; name other
    libraries as in LDFLAGS=-lsodium.
    """
    settings = Settings()
    before = store.installed(settings.plugins_dir)
    name = adding.add(settings, source, name, prefix)
    file = store.installed(settings.plugins_dir)[name]
    catalogue = describe(settings.native_binary, {name: file})
    first, *rest = _lines(catalogue, next(one for one in catalogue.plugins if one.name == name), file)
    print(f"{'Replaced' if name in before else 'Added'} {first}", *rest, sep="\n")
    _wait_until_published(settings, name)


@plugins.command()
def remove(name: str) -> None:
    """Remove a plug-in that was added. Its results stay."""
    store.remove(Settings().plugins_dir, name)


def _wait_until_published(settings: Settings, name: str) -> None:
    """Gives a running local instance's worker time to notice, so that the next command can use the name."""
    deadline = time.monotonic() + _PATIENCE_S
    # An instance may want a token, or have no worker.
    with suppress(UserError):
        while settings.data_dir.is_dir() and (running := DataDir(settings.data_dir).running()):
            published = Client(running.address, local=True, patience_s=0).json("GET", "/catalogue")["algorithms"]
            axes = (Algorithm.model_validate(algorithm).axis("implementation") for algorithm in published)
            if any(axis and axis.choice(name) for axis in axes) or time.monotonic() > deadline:
                return
            time.sleep(0.2)


def _lines(catalogue: Catalogue, plugin: Plugin, file: Path | None) -> Iterator[str]:
    origin = "bundled" if plugin.name in store.BUNDLED else None
    digest = f"digest {store.digest(file)[:16]}" if file else None
    yield f"{plugin.name}: {', '.join(filter(None, [plugin.library, origin, digest]))}"
    if plugin.unavailable:
        yield f"  unavailable: {plugin.unavailable}"
    by_reason = adding.algorithms_by_reason(catalogue, plugin)
    if usable := by_reason.pop(None, None):
        yield f"  {', '.join(usable)}"
    for reason, names in by_reason.items():
        yield f"  not {', '.join(names)}: {reason}"
