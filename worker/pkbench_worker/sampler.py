"""Takes one checked sample of a case from the native binary."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch
from pkbench.specs.parameters import Parameters
from pkbench_worker import hardware
from pkbench_worker.binary import Binary
from pkbench_worker.checkers import Checker, WrongOutputError, checker_for
from pkbench_worker.child import run_child
from pkbench_worker.events import Start, Timed, read_events
from pkbench_worker.launching import plan_launch

_RANDOM_ITEMS = 3
# With more parts than this, each round checks the edges of another few.
_PARTS_CHECKED = 4
_DEFAULT_TIMEOUT_S = 600


class CaseError(Exception):
    """The case failed; the other cases go on."""

    def __init__(self, message: str, launch: Launch) -> None:
        super().__init__(message)
        self.launch = launch


@dataclass
class Run:
    launch: Launch
    start: Start
    phases: list[Timed]
    other_load: float


@dataclass
class Sampler:
    """Serves one experiment, whose keys and checkers it keeps."""

    binary: Binary
    seed: int
    interrupted: Callable[[], bool]
    cpus: list[int] = field(default_factory=hardware.allowed_cpus)
    usable_cores: int = field(default_factory=hardware.usable_cores)
    _keys: dict[tuple[object, ...], dict[str, str]] = field(default_factory=dict)
    _checkers: dict[str, Checker] = field(default_factory=dict)

    def sample(self, case: Case, round_: int, repetitions: dict[str, int]) -> Run:
        """Raises CaseError."""
        request = {"command": "run", **Parameters.model_validate(case).model_dump(), "seed": self.seed}
        request["key"] = self._key(case)
        checker = self._checker(case, request)
        shown = items_to_check(checker.item_count, case, random.Random(f"check {self.seed} {round_} {case.number}"))
        keygen_seed = random.Random(f"keygen {self.seed} {round_}").getrandbits(48) if "keygen" in case.phases else None
        request |= {"keygen_seed": keygen_seed, "repetitions": repetitions, "show_items": shown}

        launch, events, other_load = self._ask(request, case)
        try:
            start, phases = Start.model_validate(events[0]), [Timed.model_validate(event) for event in events[1:]]
            launch.ranks = start.ranks
            _check_shape(case, start, phases)
            for event in events[1:]:
                checker.check(event, shown, keygen_seed)
        except WrongOutputError as error:
            raise CaseError(f"wrong output: {error}", launch) from None
        except (ValueError, LookupError, TypeError) as error:
            raise CaseError(f"its answer makes no sense: {error}", launch) from None
        launch.check = _describe_check(shown, checker.item_count, case.phases)
        return Run(launch, start, phases, other_load)

    def _key(self, case: Case) -> dict[str, str]:
        size = {"algorithm": case.algorithm, "curve": case.curve, "key_bits": case.key_bits}
        known_as = tuple(size.values())
        if known_as not in self._keys:
            launch, events, _ = self._ask({"command": "key", **size, "seed": self.seed}, case)
            if not events or "key" not in events[0]:
                raise CaseError("its answer holds no key", launch)
            self._keys[known_as] = events[0]["key"]
        return self._keys[known_as]

    def _checker(self, case: Case, request: dict[str, Any]) -> Checker:
        if case.work_key not in self._checkers:
            try:
                self._checkers[case.work_key] = checker_for(request, self.binary.catalogue.curves)
            except WrongOutputError as error:
                raise CaseError(f"wrong key: {error}", self._launch(request)) from None
        return self._checkers[case.work_key]

    def _launch(self, request: dict[str, Any]) -> Launch:
        return plan_launch(self.binary.path, request, self.cpus, self.usable_cores)

    def _ask(self, request: dict[str, Any], case: Case) -> tuple[Launch, list[dict[str, Any]], float]:
        launch = self._launch(request)
        # The key serves many cases, so one case's short timeout does not apply to making it.
        timeout_s = case.timeout_s if request["command"] == "run" else None
        ended = run_child(launch, timeout_s or _DEFAULT_TIMEOUT_S, self.interrupted)
        launch.stderr = ended.stderr
        if ended.failure:
            said = next((line.strip() for line in ended.stderr.splitlines() if any(map(str.isalpha, line))), None)
            raise CaseError(f"{ended.failure}: {said[:300]}" if said else ended.failure, launch)
        try:
            return launch, read_events(ended.stdout), ended.other_load
        except ValueError as error:
            raise CaseError(f"its answer makes no sense: {error}", launch) from None


def items_to_check(count: int, case: Case, rng: random.Random) -> list[int]:
    """The first and last of the message and of the workers' shares, where a wrong split shows, and a few at random."""
    chosen = {0, count - 1, *(rng.randrange(count) for _ in range(_RANDOM_ITEMS))}
    workers = case.processes * case.threads
    for worker in rng.sample(range(workers), min(workers, _PARTS_CHECKED)):
        rank, thread = divmod(worker, case.threads)
        share = _part(_part(range(count), rank, case.processes), thread, case.threads)
        chosen.update(share[:1], share[-1:])
    return sorted(chosen)


def _part(items: range, index: int, parts: int) -> range:
    return items[len(items) * index // parts : len(items) * (index + 1) // parts]


def _check_shape(case: Case, start: Start, phases: Iterable[Timed]) -> None:
    # Another MPI's launcher starts separate copies of rank 0, each of which would do all the work alone.
    if len(start.ranks) != case.processes:
        raise ValueError(f"{len(start.ranks)} ranks ran, not {case.processes}; is mpirun from the MPI it was built on?")
    expected, reported = [name for name in case.phases if name != "overall"], [timed.phase for timed in phases]
    if reported != expected:
        raise ValueError(f"it reports the phases {reported}, not {expected}")


def _describe_check(shown: list[int], count: int, phases: list[str]) -> str:
    checks = [f"gmpy2 recomputed items {', '.join(map(str, shown))} of {count}"]
    checks += ["the whole message came back from decryption"] if "decrypt" in phases else []
    checks += ["the new key is valid"] if "keygen" in phases else []
    return "; ".join([*checks, "the whole output's digest is compared with that of every equivalent case and round"])
