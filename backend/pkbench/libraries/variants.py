"""An experiment's signatures and key exchanges, gathered by algorithm and size."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from pkbench.catalogue.schema import Algorithm, Value
from pkbench.grouping import grouped
from pkbench.libraries.costs import Cost
from pkbench.libraries.schemas import Party
from pkbench.results.series import Measured, Series
from pkbench.specs.levels import level_of
from pkbench.specs.parameters import SIZE_AXES

SIGNATURE, KEY_EXCHANGE = "signature", "key-exchange"
FAMILIES = (SIGNATURE, KEY_EXCHANGE)
HYBRID_KEM = "ML-KEM-768"

# Who does what in TLS 1.3, by an algorithm's phases. With a KEM it is the client that makes the pair of keys.
_DUTIES: dict[tuple[str, ...], dict[Party, tuple[str, ...]]] = {
    ("sign", "verify"): {Party.SERVER: ("sign",), Party.CLIENT: ("verify",)},
    ("keypair", "derive"): {Party.SERVER: ("keypair", "derive"), Party.CLIENT: ("keypair", "derive")},
    ("keypair", "encapsulate", "decapsulate"): {
        Party.SERVER: ("encapsulate",),
        Party.CLIENT: ("keypair", "decapsulate"),
    },
}

# The options of a case that are not at their default, apart from its size.
type Setting = dict[str, Value]
# One case, by phase.
type Run = dict[str, Series]


@dataclass(eq=False)
class Variant:
    """One algorithm in one size, with all of its cases."""

    measured: Measured
    algorithm: Algorithm
    size: Value | None
    level: int
    runs: list[Run]

    @property
    def name(self) -> str:
        if (self.algorithm.name, self.size) == ("ecdh", "Curve25519"):
            return "X25519"
        separator = "-" if self.algorithm.axis("parameter_set") else " "
        return f"{self.algorithm.title}{separator}{self.size}" if self.size else self.algorithm.title

    def duties(self, party: Party) -> tuple[str, ...]:
        return _DUTIES[tuple(self.algorithm.phases)][party]

    def setting_of(self, run: Run) -> Setting:
        given = first(run).case.options
        axes = (axis for axis in self.algorithm.options if axis.name not in SIZE_AXES)
        return {axis.name: given[axis.name] for axis in axes if given.get(axis.name, axis.default) != axis.default}

    @cached_property
    def base_setting(self) -> Setting:
        """The setting nearest to the defaults. Libraries are only compared within one setting."""
        return min((self.setting_of(run) for run in self.runs if first(run).serial), key=len, default={})

    def serial_runs(self, setting: Setting) -> list[Run]:
        """Each implementation's serial run with the longest message, among those with timings if there are any."""
        serial = (run for run in self.runs if first(run).serial and self.setting_of(run) == setting)
        rivals = grouped(serial, lambda run: first(run).case.implementation)
        return [
            max(runs, key=lambda run: (bool(first(run).wall_ns), first(run).case.message_length))
            for runs in rivals.values()
        ]

    def cost(self, run: Run, phases: Sequence[str]) -> Cost:
        return Cost(self.measured, tuple(run[phase] for phase in phases))

    def bytes_of(self, metric: str) -> int | None:
        return next((round(size) for run in self.runs for size in first(run).metric(metric).values()), None)


def first(run: Run) -> Series:
    return next(iter(run.values()))


def variants_of(measured: Measured, algorithms: Mapping[str, Algorithm]) -> list[Variant]:
    """An experiment's variants, in the order of their first cases."""
    runs: dict[int, Run] = defaultdict(dict)
    for series in measured.series:
        runs[series.case.number][series.phase] = series
    variants: dict[tuple[str, Value | None], Variant] = {}
    for run in runs.values():
        case, algorithm = first(run).case, algorithms.get(first(run).case.algorithm)
        if algorithm is None or algorithm.family not in FAMILIES or tuple(algorithm.phases) not in _DUTIES:
            continue
        # Imported timings may lack a phase, a count of operations or a size.
        axes = first(run).axes
        if list(run) == algorithm.phases and case.message_length and (level := level_of(axes, algorithm)):
            size = next((axes[name] for name in SIZE_AXES if axes.get(name)), None)
            variants.setdefault((algorithm.name, size), Variant(measured, algorithm, size, level, [])).runs.append(run)
    return list(variants.values())


def smallest_reaching(variants: Sequence[Variant], level: int) -> list[Variant]:
    """Of each algorithm, the sizes at its lowest measured level that is at least this one."""
    enough = [one for one in variants if one.level >= level]
    return [
        one for one in enough if one.level == min(other.level for other in enough if other.algorithm is one.algorithm)
    ]
