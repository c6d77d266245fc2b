"""An experiment from timings that were measured by other means. None of them was checked or interleaved by us."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from uuid import UUID, uuid5

from pkbench import limits
from pkbench.catalogue.schema import COMMON_AXES, SCALING, Algorithm
from pkbench.errors import TooLargeError
from pkbench.experiments.mapping import TableMapping
from pkbench.experiments.models import Status
from pkbench.specs.identity import Identity, identify
from pkbench.specs.parameters import Parameters, fingerprint
from pkbench.transfer import titles
from pkbench.transfer.cases import Axes, Source, TimedCase
from pkbench.transfer.cells import read_number
from pkbench.transfer.format import CaseRecord, ExperimentRecord, Part, SampleRecord
from pkbench.transfer.options import ImportOptions
from pkbench.transfer.roles import WORKER_ROLES

# An import's id comes from its timings and its commit, so that importing them again adds nothing.
_ID_NAMESPACE = UUID("5f0c1f0e-6a55-4b4e-9a2b-706b62656e63")


@dataclass
class TimedExperiment:
    name: str
    source: Source
    cases: list[TimedCase]
    option_names: list[str]
    mapping: TableMapping
    algorithms: Mapping[str, Algorithm]
    remarks: list[str]
    options: ImportOptions

    def __post_init__(self) -> None:
        self.cases.sort(key=lambda case: _sort_key(case.axes))
        self.rounds = max(len(runs) for case in self.cases for runs in case.phases.values())
        if self.rounds > limits.ROUNDS:
            raise TooLargeError(f"a case has {self.rounds} timings in one phase, and the limit is {limits.ROUNDS}")

    @cached_property
    def identities(self) -> list[Identity]:
        return [identify(case.axes, self.algorithms.get(str(case.axes["algorithm"]))) for case in self.cases]

    @cached_property
    def baselines(self) -> list[int | None]:
        """Each case's baseline: its serial run, else the case that the table calls serial, else the fewest workers."""
        numbers = {fingerprint(case.axes): number for number, case in enumerate(self.cases, start=1)}
        lines: dict[str, list[int]] = defaultdict(list)
        for number, identity in enumerate(self.identities, start=1):
            lines[fingerprint(identity.baseline)].append(number)
        # In a harness's output, `Read/seq` is only one benchmark among others.
        candidates = [] if self.mapping.harness else self.cases
        called_serial = {number: rest for number, case in enumerate(candidates, 1) if (rest := _serial_of(case))}
        baselines: dict[int, int | None] = {}
        for serial, members in lines.items():
            found = numbers.get(serial)
            if found is None:
                axes = self.cases[members[0] - 1].axes.items()
                fitting = [number for number, rest in called_serial.items() if rest.items() <= axes]
                fewest = min(members, key=lambda number: self.cases[number - 1].workers)
                found = fitting[0] if len(fitting) == 1 else fewest if len(members) > 1 else None
            baselines |= dict.fromkeys(members, found)
        return [baselines[number] for number in sorted(baselines)]

    def parts(self) -> Iterator[Part]:
        """The records to store. Samples as records take much memory, so only one case has them at a time."""
        bare = []
        for number, case in enumerate(self.cases, start=1):
            bare.append(self._case(number, case))
            yield bare[-1].model_copy(update={"samples": list(_samples(case))})
        yield self._experiment(bare)

    def _case(self, number: int, case: TimedCase) -> CaseRecord:
        identity = self.identities[number - 1]
        return CaseRecord(
            **Parameters.from_axes(case.axes).model_dump(),
            number=number,
            key=identity.key,
            work_key=identity.work_key,
            baseline_number=self.baselines[number - 1],
            phases=list(case.phases),
            work_scale=min(case.workers, 2**31 - 1) if case.axes.get(SCALING) == "weak" else 1,
            error=case.error,
            plugin_digest=case.plugin_digest,
        )

    def _experiment(self, cases: list[CaseRecord]) -> ExperimentRecord:
        _, machine, build = self.source
        origin = "".join(f" {word} {text}" for word, text in (("on", machine), ("with build", build)) if text)
        kind = f"the output of {self.mapping.harness}" if self.mapping.harness else "a table"
        notes = [f"Imported from {kind}{f'; measured{origin}' * bool(origin)}.", *self.remarks]
        commit = [self.options.commit] if self.options.commit else []
        timings = sorted(
            (identity.key, phase, f"{run.wall_ns:.12g}")
            for case, identity in zip(self.cases, self.identities, strict=True)
            for phase, runs in case.phases.items()
            for run in runs
        )
        added = (name for case in self.cases for name in case.axes if name not in ("algorithm", *COMMON_AXES))
        return ExperimentRecord(
            id=uuid5(_ID_NAMESPACE, json.dumps([self.source, timings, *commit])),
            name=self.name,
            notes=" ".join(notes)[: limits.NOTES_CHARACTERS],
            mapping=self.mapping,
            algorithms=list(dict.fromkeys(case.algorithm for case in cases)),
            option_names=list(dict.fromkeys([*self.option_names, *added])),
            rounds=self.rounds,
            rounds_done=self.rounds,
            runs_done=self.rounds * len(cases),
            paired=False,
            status=Status.FINISHED,
            created_at=datetime.now(UTC),
            cases=cases,
            **self.options.model_dump(include={"commit", "commit_subject", "committed_at", "branch", "ci_url"}),
        )


def _serial_of(case: TimedCase) -> Axes | None:
    """If a setting calls this case serial, the other settings: those of the cases that it is the serial run of."""
    saying = {name for name, value in case.axes.items() if isinstance(value, str) and titles.SERIAL.fullmatch(value)}
    # Such a case often has 0 or a dash for a setting that only the parallel code has.
    rest = {name: value for name, value in case.axes.items() if str(value).lower() not in ("0", "-", "none", "n/a")}
    rest = {name: value for name, value in rest.items() if name not in (*saying, *WORKER_ROLES)}
    return (rest or {"processes": 1}) if saying and case.workers == 1 else None


def _samples(case: TimedCase) -> Iterator[SampleRecord]:
    for phase, runs in case.phases.items():
        for round_, run in enumerate(sorted(runs, key=lambda run: run.round), start=1):
            yield SampleRecord(
                round=round_, phase=phase, wall_ns=run.wall_ns, verified=False, other_metrics=run.metrics
            )


def _sort_key(axes: Axes) -> list[tuple[str, float, str]]:
    """Orders cases so that the workers vary fastest, as in a measured experiment. Rows may come shuffled."""
    texts = ((name, str(axes[name])) for name in sorted(axes, key=lambda name: name in WORKER_ROLES))
    return [(name, math.inf if (n := read_number(text, "point")) is None else n, text) for name, text in texts]
