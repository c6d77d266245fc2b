"""`pkbench verify`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from pkbench.catalogue.describe import describe
from pkbench.known_answers.runner import Score, Trial, plan_trials, run_trials
from pkbench.known_answers.suites import read_suites
from pkbench.paths import NATIVE_BINARY


def verify(files: Annotated[list[Path], typer.Argument(help="Known-answer files, for curves or for RSA.")]) -> None:
    """Run known answers through every implementation, method, coordinate system, multiplier and split.

    The last line counts vectors. One fails if any of those gets it wrong, and is skipped if none supports it.
    """
    catalogue = describe(NATIVE_BINARY)
    suites = [suite for path in files for suite in read_suites(path, catalogue)]
    vectors = [vector for suite in suites for vector in suite.vectors]
    score = _run_with_progress(plan_trials(suites, catalogue))

    for vector in vectors:
        if vector not in score.tried:
            print(f"SKIPPED {vector.name}: no implementation has its curve, hash or key size")
        elif faults := score.faults.get(vector):
            print(f"FAILED {vector.name}, in {len(faults)} of its runs. The first:\n  {faults[0]}")
    for implementation, counts in score.checks.items():
        print(
            f"{implementation:<14}{counts['right']:>7} right{counts['wrong']:>7} wrong{counts['declined']:>7} declined"
        )
    failed = len(score.faults)
    print(f"{len(score.tried) - failed} passed, {failed} failed, {len(vectors) - len(score.tried)} skipped")
    if failed:
        raise typer.Exit(1)


def _run_with_progress(trials: Sequence[Trial]) -> Score:
    score, console = Score(), Console(stderr=True)
    finished = run_trials(NATIVE_BINARY, trials)
    shown = track(finished, "Verifying", len(trials), console=console, transient=True, disable=not console.is_terminal)
    for done, (trial, outcomes) in enumerate(shown, 1):
        score.record(trial, outcomes)
        if not console.is_terminal and done % 250 == 0:
            print(f"{done} of {len(trials)} runs", file=sys.stderr)
    return score
