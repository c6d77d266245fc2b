"""Where the parts that are not Python live: inside an installed wheel, or else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLE = _PACKAGE / "bundle"
_CHECKOUT = _PACKAGE.parents[1]

INSTALLED = _BUNDLE.is_dir()


def _locate(in_bundle: str, in_checkout: str) -> Path:
    return _BUNDLE / in_bundle if INSTALLED else _CHECKOUT / in_checkout


NATIVE_BINARY = _locate("pkbench-native", "build/native/pkbench-native")
STOPWATCH = _locate("pkbench-stopwatch", "build/native/pkbench-stopwatch")
UI_DIR = _locate("ui", "build/ui")
MIGRATIONS_DIR = _locate("migrations", "migrations")
# The plug-in header, and the sources that `plugins add` builds on request.
PLUGIN_SOURCES = _locate("plugin-sources", "native/plugins")
EXAMPLE_PLUGIN = _locate("examples/plugins/gmp-sec.c", "examples/plugins/gmp-sec.c")
