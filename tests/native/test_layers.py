"""Includes between the folders of native/ go one way."""

import re
from pathlib import Path

NATIVE = Path(__file__).parents[2] / "native"
# A folder may include from those before it.
LAYERS = [
    "stopwatch",
    "plugins",
    "support",
    "parallel",
    "field",
    "curve",
    "scalar",
    "schemes",
    "engine",
    "papers",
    "batch",
    "catalogue",
    "loader",
    "harness",
    "algorithms",
    "cli",
    "implementations",
]


def test_no_folder_includes_from_one_above_it():
    uses = {
        (file.relative_to(NATIVE), folder)
        for file in NATIVE.glob("*/**/*.[ch]pp")
        for folder in re.findall(r'^#include "([^"/]*)/', file.read_text(), re.MULTILINE)
    }
    assert {folder.name for folder in NATIVE.iterdir() if folder.is_dir()} == set(LAYERS)
    assert (Path("cli/run.cpp"), "harness") in uses
    # A plug-in is built apart from pkbench, and its includes start from its own folder.
    ours = {(file, folder) for file, folder in uses if file.parts[0] != "plugins" or folder in LAYERS}
    assert {(str(file), folder) for file, folder in ours if LAYERS.index(folder) > LAYERS.index(file.parts[0])} == set()
