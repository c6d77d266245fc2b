import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from pkbench.results.statistics import Estimate
from pkbench.settings import Settings
from tests.instance import Instance, Json


@contextmanager
def scratch_instance(**settings: object) -> Iterator[Instance]:
    """With data of its own, but under the host's real lock, so that no other experiment runs meanwhile."""
    settings["lock_file"] = Settings().lock_file
    with tempfile.TemporaryDirectory() as folder, Instance(Path(folder), **settings) as instance:
        [machine] = instance.get("/machines")
        print(f"{machine['cpu_model']}, {machine['usable_cores']} usable cores, {' '.join(machine['cpu_extensions'])}")
        yield instance


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()


def measure(instance: Instance, spec: Json, every_s: float = 2) -> Json:
    """Asks seldom whether it has ended, since every request takes time from the experiment."""
    experiment = instance.wait(instance.submit(spec), timeout_s=3600, every_s=every_s)
    if experiment["status"] != "finished":
        sys.exit(f"{experiment['name']} {experiment['status']}: {experiment['error']}")
    return experiment


def select(rows: list[Json], **fields: object) -> Json | None:
    return next((row for row in rows if fields.items() <= row.items()), None)


class Scorecard:
    """Prints each figure beside its target. The benchmark exits 1 if one was missed."""

    def __init__(self) -> None:
        self.missed = 0

    def at_least(self, what: str, value: float, target: float, note: str = "") -> None:
        self._line(what, f"{value:.2f} {note}", f"at least {target:g}", value >= target)

    def at_most(self, what: str, value: float, target: float, unit: str = "") -> None:
        self._line(what, f"{value:.2f} {unit}", f"at most {target:g}", value <= target)

    def within(self, what: str, ratio: Estimate, low: float, high: float) -> None:
        figure = f"{ratio.value:.2f} ({ratio.low:.2f} to {ratio.high:.2f})"
        self._line(what, figure, f"{low:g} to {high:g}", low <= ratio.value <= high)

    def speedup(self, what: str, row: Json | None, target: float) -> None:
        if row is None or row["speedup"] is None:
            print(f"{what:<64} not measurable on this machine")
        else:
            self.at_least(what, row["speedup"], target, f"({row['speedup_low']:.2f} to {row['speedup_high']:.2f})")

    def _line(self, what: str, figure: str, target: str, met: bool) -> None:
        self.missed += not met
        print(f"{what:<64} {figure:<22} {target:<14} {'met' if met else 'MISSED'}", flush=True)

    def finish(self) -> None:
        sys.exit(1 if self.missed else 0)
