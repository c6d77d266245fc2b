"""Puts the questions to the binary, and keeps the score."""

import json
import os
import signal
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from pkbench.catalogue.schema import Algorithm, Catalogue, as_text
from pkbench.known_answers.variants import Variant, default_variants, variants_of
from pkbench.known_answers.vectors import Question, Suite, Vector

PLUGIN_TIMEOUT_S = 20
# One request takes a sound library a second or two at most, and stays well below the binary's limit of 16 MiB.
_MOST_QUESTIONS, _MOST_BYTES = 256, 8 << 20


@dataclass(frozen=True)
class Trial:
    """One suite, or a part of a long one, through one variant, in one process."""

    algorithm: Algorithm
    suite: Suite
    variant: Variant

    @property
    def implementation(self) -> str:
        return str(self.variant["implementation"])

    @property
    def label(self) -> str:
        options = [axis for axis in self.algorithm.options if axis.name not in self.suite.axes]
        changed = [axis.name for axis in options if self.variant[axis.name] != axis.default]
        return " ".join([self.implementation, *(f"{name}={as_text(self.variant[name])}" for name in changed)])

    def request(self) -> dict[str, Any]:
        return {
            "command": "answer",
            "algorithm": self.algorithm.name,
            **{name: self.variant.get(name) for name in ("implementation", "curve", "key_bits", "threads")},
            "options": {axis.name: self.variant[axis.name] for axis in self.algorithm.options},
            "key": self.suite.key,
            "questions": [
                question.fields for vector in self.suite.vectors for question in self.suite.questions(vector)
            ],
        }


@dataclass(frozen=True)
class Outcome:
    vector: Vector
    declined: bool = False
    """Whether the implementation answered nothing that would let the vector pass."""
    fault: str | None = None
    left_out: frozenset[str] = frozenset()
    """The operations that the implementation declined."""
    broke_down: bool = False
    """Whether the whole process failed, so that this vector may not be the cause."""


@dataclass
class Score:
    """The outcomes of all trials. A vector fails if any variant gets it wrong, and is skipped if none takes it."""

    tried: set[Vector] = field(default_factory=set)
    faults: dict[Vector, list[str]] = field(default_factory=lambda: defaultdict(list))
    checks: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """How many answers of each implementation were right, wrong or declined, and how many right only in part."""
    left_out: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The operations that each implementation declined in vectors that it otherwise got right."""
    breakdowns: set[str] = field(default_factory=set)
    """The faults in which a whole process failed."""

    def record(self, trial: Trial, outcomes: Iterable[Outcome]) -> None:
        counts = self.checks[trial.implementation]
        for outcome in outcomes:
            counts["declined" if outcome.declined else "wrong" if outcome.fault else "right"] += 1
            if outcome.declined:
                continue
            self.tried.add(outcome.vector)
            if outcome.left_out:
                counts["in part"] += 1
                self.left_out[trial.implementation] |= outcome.left_out
            if outcome.fault:
                self.faults[outcome.vector].append(fault := f"{trial.label}: {outcome.fault}")
                if outcome.broke_down:
                    self.breakdowns.add(fault)


def plan_trials(suites: Iterable[Suite], catalogue: Catalogue) -> list[Trial]:
    trials: list[Trial] = []
    for suite in suites:
        algorithm = catalogue.algorithm(suite.algorithm)
        if algorithm is None or not any(vector.questions for vector in suite.vectors):
            continue
        if all(axis.accept(suite.axes[axis.name]) for axis in algorithm.axes if axis.name in suite.axes):
            variants = (variants_of if suite.every_option else default_variants)(algorithm, suite.axes)
            trials += (Trial(algorithm, part, variant) for part in _parts(suite) for variant in variants)
    return trials


def _parts(suite: Suite) -> list[Suite]:
    parts: list[Suite] = []
    questions_left = bytes_left = 0
    for vector in suite.vectors:
        if not (questions := suite.questions(vector)):
            continue
        size = len(json.dumps([question.fields for question in questions]))
        if len(questions) > questions_left or size > bytes_left:
            parts.append(replace(suite, vectors=[]))
            questions_left, bytes_left = _MOST_QUESTIONS, _MOST_BYTES
        parts[-1].vectors.append(vector)
        questions_left, bytes_left = questions_left - len(questions), bytes_left - size
    return parts


def run_trials(
    binary: Path, trials: Sequence[Trial], plugins: Mapping[str, Path] = {}, timeout_s: float = PLUGIN_TIMEOUT_S
) -> Iterator[tuple[Trial, list[Outcome]]]:
    """Runs the trials. Serial ones share the cores, and threads that work in lockstep get a core each."""
    cores, runner = len(os.sched_getaffinity(0)), _Runner(binary, plugins, timeout_s)
    for threads in sorted({int(trial.variant["threads"]) for trial in trials}):
        batch = [trial for trial in trials if trial.variant["threads"] == threads]
        with ThreadPoolExecutor(max(cores // threads, 1)) as pool:
            yield from zip(batch, pool.map(runner.run, batch), strict=True)


class _NoAnswersError(Exception):
    """The process gave no answers; the message says why."""


@dataclass
class _Runner:
    binary: Path
    plugins: Mapping[str, Path]
    timeout_s: float
    _hung: set[tuple[str, str]] = field(default_factory=set)

    def run(self, trial: Trial) -> list[Outcome]:
        try:
            answers = iter(self._ask(trial))
        except _NoAnswersError as error:
            return [Outcome(vector, fault=str(error), broke_down=True) for vector in trial.suite.vectors]
        asked = ((vector, trial.suite.questions(vector)) for vector in trial.suite.vectors)
        return [_judge(vector, questions, list(islice(answers, len(questions)))) for vector, questions in asked]

    def _ask(self, trial: Trial) -> list[object]:
        request, timeout_s = trial.request(), None
        # Only a plug-in is given up on: some of the papers' methods rightly take minutes.
        if plugin := self.plugins.get(trial.implementation):
            request["plugins"], timeout_s = {trial.implementation: str(plugin)}, self.timeout_s
        hang = _NoAnswersError(f"it gave no answer within {self.timeout_s:g} s (see --timeout)")
        if (trial.implementation, trial.algorithm.name) in self._hung:
            raise hang
        try:
            ended = subprocess.run(
                [self.binary], input=json.dumps(request).encode(), capture_output=True, timeout=timeout_s
            )
        except subprocess.TimeoutExpired:
            self._hung.add((trial.implementation, trial.algorithm.name))
            raise hang from None
        return _read_answers(ended, len(request["questions"]))


def _read_answers(ended: subprocess.CompletedProcess[bytes], count: int) -> list[object]:
    said = ended.stderr.decode(errors="replace").strip()[-1000:]
    if ended.returncode < 0:
        raise _NoAnswersError(f"it crashed ({signal.strsignal(-ended.returncode)}) {said}".strip())
    if ended.returncode != 0:
        raise _NoAnswersError(said or f"the binary ended with status {ended.returncode}")
    try:
        answers: list[object] = json.loads(ended.stdout.splitlines()[0])["answers"]
        if len(answers) == count:
            return answers
    except (ValueError, LookupError, TypeError):
        pass
    raise _NoAnswersError("it ended without its answers")


def _judge(vector: Vector, questions: list[Question], answers: list[object]) -> Outcome:
    pairs = list(zip(questions, answers, strict=True))
    for question, answer in pairs:
        if answer is not None and not question.is_answered_by(answer):
            return Outcome(vector, fault=question.complaint(answer))
    declined = all(answer is None or question.incidental for question, answer in pairs)
    return Outcome(
        vector, declined, left_out=frozenset(question.subject for question, answer in pairs if answer is None)
    )
