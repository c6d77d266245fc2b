"""Puts the questions to the binary, and keeps the score."""

import json
import os
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from pkbench.catalogue.schema import Algorithm, Catalogue, as_text
from pkbench.known_answers.variants import Variant, variants_of
from pkbench.known_answers.vectors import Suite, Vector


@dataclass(frozen=True)
class Trial:
    """One suite through one variant, in one process."""

    algorithm: Algorithm
    suite: Suite
    variant: Variant

    @property
    def label(self) -> str:
        options = [axis.name for axis in self.algorithm.options if self.variant[axis.name] != axis.default]
        return " ".join([str(self.variant["implementation"]), *(f"{o}={as_text(self.variant[o])}" for o in options)])

    def request(self) -> dict[str, Any]:
        return {
            "command": "answer",
            "algorithm": self.algorithm.name,
            **{name: self.variant.get(name) for name in ("implementation", "curve", "key_bits", "threads")},
            "options": {axis.name: self.variant[axis.name] for axis in self.algorithm.options},
            "key": self.suite.key,
            "questions": [question.fields for vector in self.suite.vectors for question in vector.questions],
        }


@dataclass(frozen=True)
class Outcome:
    vector: Vector
    declined: bool = False
    fault: str | None = None


@dataclass
class Score:
    """A vector fails if any variant gets it wrong, and is skipped if none takes it."""

    tried: set[Vector] = field(default_factory=set)
    faults: dict[Vector, list[str]] = field(default_factory=lambda: defaultdict(list))
    checks: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """How many answers of each implementation were right, wrong or declined."""

    def record(self, trial: Trial, outcomes: Iterable[Outcome]) -> None:
        counts = self.checks[str(trial.variant["implementation"])]
        for outcome in outcomes:
            counts["declined" if outcome.declined else "wrong" if outcome.fault else "right"] += 1
            if not outcome.declined:
                self.tried.add(outcome.vector)
            if outcome.fault:
                self.faults[outcome.vector].append(f"{trial.label}: {outcome.fault}")


def plan_trials(suites: Iterable[Suite], catalogue: Catalogue) -> list[Trial]:
    trials: list[Trial] = []
    for suite in suites:
        algorithm = catalogue.algorithm(suite.algorithm)
        if algorithm is None or not any(vector.questions for vector in suite.vectors):
            continue
        if all(axis.accept(suite.axes[axis.name]) for axis in algorithm.axes if axis.name in suite.axes):
            trials += (Trial(algorithm, suite, variant) for variant in variants_of(algorithm, suite.axes))
    return trials


def run_trials(binary: Path, trials: Sequence[Trial]) -> Iterator[tuple[Trial, list[Outcome]]]:
    """Serial trials share the cores. Threads that work in lockstep get the machine to themselves."""
    cores = len(os.sched_getaffinity(0))
    for threads in sorted({int(trial.variant["threads"]) for trial in trials}):
        batch = [trial for trial in trials if trial.variant["threads"] == threads]
        with ThreadPoolExecutor(max(cores // threads, 1)) as pool:
            yield from zip(batch, pool.map(lambda trial: _run(binary, trial), batch), strict=True)


def _run(binary: Path, trial: Trial) -> list[Outcome]:
    vectors = [vector for vector in trial.suite.vectors if vector.questions]
    result = subprocess.run([binary], input=json.dumps(trial.request()), capture_output=True, text=True, check=False)
    if result.returncode != 0:
        fault = result.stderr.strip() or f"the binary ended with status {result.returncode}"
        return [Outcome(vector, fault=fault) for vector in vectors]
    answers = iter(json.loads(result.stdout.splitlines()[0])["answers"])
    return [_judge(vector, list(islice(answers, len(vector.questions)))) for vector in vectors]


def _judge(vector: Vector, answers: list[object]) -> Outcome:
    for question, answer in zip(vector.questions, answers, strict=True):
        if answer is not None and not question.is_answered_by(answer):
            return Outcome(
                vector, fault=f"expected {question.expected}, got {'bad padding' if answer is False else answer}"
            )
    return Outcome(vector, declined=None in answers)
