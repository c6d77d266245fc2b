"""`pkbench verify`."""

import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from pkbench import limits
from pkbench.catalogue.describe import describe
from pkbench.catalogue.schema import Catalogue
from pkbench.known_answers.report import report
from pkbench.known_answers.runner import PLUGIN_TIMEOUT_S, Outcome, Score, Trial, plan_trials, run_trials
from pkbench.known_answers.suites import read_paths
from pkbench.known_answers.vectors import Suite
from pkbench.paths import NATIVE_BINARY
from pkbench.plugins.store import installed
from pkbench.settings import Settings


def verify(
    files: Annotated[list[Path], typer.Argument(help="Known-answer files, or folders of them.")],
    timeout: Annotated[
        int, typer.Option(min=1, max=limits.TIMEOUT_SECONDS, help="Seconds that a plug-in may take for one request.")
    ] = PLUGIN_TIMEOUT_S,
) -> None:
    """Run known answers through every implementation, method, coordinate system, multiplier and split.

    It reads NIST's CAVP response files (ECDSA, ECC CDH, RSA-PSS), ACVP's internalProjection.json (ML-KEM, ML-DSA),
    Ed25519's sign.input, and pkbench's own JSON for curves and RSA. Installed plug-ins are tried too.

    The last line counts vectors. One fails if any of those gets it wrong, and is skipped if none supports it.
    """
    plugins = installed(Settings().plugins_dir)
    catalogue = describe(NATIVE_BINARY, plugins)
    suites = read_paths(files, catalogue, pass_over=lambda why: print(f"Passed over {why}", file=sys.stderr))
    trials = plan_trials(suites, catalogue)
    score = _score_with_progress(run_trials(NATIVE_BINARY, trials, plugins, timeout), len(trials))

    vectors = list(dict.fromkeys(vector for suite in suites for vector in suite.vectors))
    for line in (*dict.fromkeys(_not_tried(plugins, suites, catalogue)), *report(score, vectors)):
        print(line)
    if score.faults:
        raise typer.Exit(1)


def _not_tried(plugins: Collection[str], suites: Iterable[Suite], catalogue: Catalogue) -> Iterator[str]:
    """A line for each plug-in that should have been tried but cannot run, so that it does not seem to have passed."""
    for suite in suites:
        algorithm = catalogue.algorithm(suite.algorithm)
        for choice in algorithm.implementations if algorithm else []:
            if choice.value in plugins and choice.unavailable and not choice.absent:
                yield f"NOT TRIED {choice.value}: {choice.unavailable}"


def _score_with_progress(finished: Iterable[tuple[Trial, list[Outcome]]], total: int) -> Score:
    score, console = Score(), Console(stderr=True)
    shown = track(finished, "Verifying", total, console=console, transient=True, disable=not console.is_terminal)
    for done, (trial, outcomes) in enumerate(shown, 1):
        score.record(trial, outcomes)
        if not console.is_terminal and done % 250 == 0:
            print(f"{done} of {total} runs", file=sys.stderr)
    return score
