"""Builds a plug-in from what the operator names, tries it, and puts it in the folder."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import Catalogue, Plugin
from pkbench.errors import BadInputError, UnavailableError
from pkbench.plugins import store
from pkbench.plugins.aws_lc import build_aws_lc
from pkbench.plugins.compiling import SUFFIXES, compile_file, compile_openssl
from pkbench.plugins.pinning import pin_libraries
from pkbench.plugins.prefix import Prefix
from pkbench.settings import Settings

_AWS_LC, _OPENSSL = "aws-lc", "openssl"


def add(settings: Settings, source: str, name: str | None = None, prefix_root: Path | None = None) -> str:
    """Adds a plug-in and returns its name. One that had this name stays until the new one has answered."""
    if prefix_root and source == _AWS_LC:
        raise BadInputError("does not apply to aws-lc, whose crate brings the library", "--prefix")
    if source == _OPENSSL:
        prefix_root = prefix_root or Path("/usr")
    prefix = Prefix(prefix_root.expanduser().absolute()) if prefix_root else None
    if prefix and not (prefix.include_folders or prefix.library_folders):
        raise BadInputError(f"{prefix.root} has no folder named include or lib", "--prefix")
    shipped = source in (_AWS_LC, _OPENSSL)
    if not shipped and not Path(source).is_file():
        raise BadInputError(f"there is no file {source}; give aws-lc, openssl, a C or C++ file, or a shared object")
    if name is None and source != _OPENSSL:
        name = _name_from(Path(source).name.partition(".so.")[0].removesuffix(Path(source).suffix))
    if name is not None:
        store.check_name(name)

    try:
        settings.plugins_dir.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="pkbench-plugin-") as work:
            built = _build(source, prefix, Path(work))
            # In the folder itself, so that one rename puts it in place.
            with TemporaryDirectory(prefix=".adding-", dir=settings.plugins_dir) as trial:
                candidate = Path(shutil.copyfile(built, Path(trial) / "plugin.so"))
                pin_libraries(built, candidate, prefix, settings.native_binary)
                plugin = _try(settings.native_binary, name or "for-openssl", candidate)
                # Two versions of OpenSSL get two names.
                name = name or _name_from(plugin.library or "")
                store.put(settings.plugins_dir, name, candidate, shipped)
    except OSError as error:
        raise UnavailableError(f"cannot add the plug-in: {error}") from None
    return name


def _name_from(text: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", text.lower()).strip("-")


def _build(source: str, prefix: Prefix | None, work: Path) -> Path:
    if source == _AWS_LC:
        return build_aws_lc(work)
    if source == _OPENSSL and prefix:
        return compile_openssl(prefix, work)
    file = Path(source).absolute()
    if file.suffix in SUFFIXES:
        return compile_file(file, prefix, work)
    with file.open("rb") as opened:
        if opened.read(4) != b"\x7fELF":
            raise BadInputError(f"{source} is not a shared object, and its name ends in none of {', '.join(SUFFIXES)}")
    return file


def algorithms_by_reason(catalogue: Catalogue, plugin: Plugin) -> dict[str | None, list[str]]:
    """A plug-in's algorithms, by why they cannot run. Those that can are under None."""
    by_reason: dict[str | None, list[str]] = {}
    for algorithm in catalogue.algorithms:
        if algorithm.name in plugin.algorithms and (axis := algorithm.axis("implementation")):
            choice = axis.choice(plugin.name)
            by_reason.setdefault(choice.unavailable if choice else None, []).append(algorithm.name)
    return by_reason


def _try(binary: Path, name: str, file: Path) -> Plugin:
    catalogue = describe(binary, {name: file})
    plugin = next(plugin for plugin in catalogue.plugins if plugin.name == name)
    if plugin.unavailable:
        raise BadInputError(plugin.unavailable)
    if not plugin.algorithms:
        known = ", ".join(algorithm.name for algorithm in catalogue.algorithms)
        raise BadInputError(f"the plug-in {name} offers no algorithm that pkbench knows; those are {known}")
    by_reason = algorithms_by_reason(catalogue, plugin)
    if None not in by_reason:
        reasons = "; ".join(f"{', '.join(names)}: {reason}" for reason, names in by_reason.items())
        raise BadInputError(f"the plug-in {name} was not added, since nothing in it can run ({reasons})")
    return plugin
