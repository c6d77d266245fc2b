"""Takes one checked sample of a case from the native binary."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from pkbench.catalogue.phases import KEYGEN, timed_phases
from pkbench.catalogue.schema import PLACEMENT, SIDE
from pkbench.experiments.models import Case
from pkbench.experiments.schemas import Launch, Rank
from pkbench.specs.parameters import Parameters
from pkbench_worker.binding import Binding, cores_allowed
from pkbench_worker.checkers import Checker, WrongOutputError, checker_for
from pkbench_worker.child import Ended, run_child
from pkbench_worker.cluster import Cluster
from pkbench_worker.digests import file_digest
from pkbench_worker.mpirun import complaint
from pkbench_worker.native.binary import Binary
from pkbench_worker.native.events import Start, read_events
from pkbench_worker.sampling import CaseError, Run, Timed

_RANDOM_ITEMS = 3
# With more parts than this, each round checks the edges of another few.
_PARTS_CHECKED = 4
# A key serves many cases, so no one case's timeout applies to making it.
_KEY_TIMEOUT_S = 3600


class RunPlan(NamedTuple):
    """One run of the binary, and what it is asked to show."""

    launch: Launch
    timeout_s: float
    shown: list[int]
    keygen_seed: int | None
    spills: Sequence[str] = ()


class NativeSampler:
    def __init__(
        self,
        binary: Binary,
        cluster: Cluster,
        seed: int,
        interrupted: Callable[[], bool],
        latency_pass: bool | None = None,
    ) -> None:
        self._binary = binary
        self._cluster = cluster
        self._seed = seed
        self._interrupted = interrupted
        self._latency_pass = latency_pass
        self._keys: dict[str, dict[str, str]] = {}
        self._checkers: dict[str, Checker] = {}

    def prepare(self, case: Case) -> None:
        if case.work_key not in self._checkers:
            try:
                self._checkers[case.work_key] = checker_for(self._request(case), self._binary.catalogue.curves)
            except WrongOutputError as error:
                raise CaseError(f"it cannot be checked: {error}") from None

    def sample(self, case: Case, round_: int, repetitions: dict[str, int]) -> Run:
        plan = self.plan(case, round_, repetitions)
        return self.check(case, plan, run_child(plan.launch, plan.timeout_s, self._interrupted))

    def has_own_cores_here(self, case: Case) -> bool:
        return self._cluster.has_own_cores_here(case)

    def plan(self, case: Case, round_: int, repetitions: dict[str, int]) -> RunPlan:
        checker = self._checkers[case.work_key]
        rng = random.Random(f"check {self._seed} {round_} {case.number}")
        shown = items_to_check(checker.item_count, case, rng)
        shown = sorted(rng.sample(shown, min(len(shown), checker.most_items or len(shown))))
        keygen_seed = (
            random.Random(f"keygen {self._seed} {round_}").getrandbits(48) if KEYGEN.name in case.phases else None
        )
        request = self._request(case) | {"keygen_seed": keygen_seed, "repetitions": repetitions, "show_items": shown}
        if self._latency_pass is not None:
            request["latency_pass"] = self._latency_pass
        self._require_same_plugin(case)
        binding = self._bind(case)
        launch = self._launch(case, request, binding)
        return RunPlan(launch, case.timeout_s or _KEY_TIMEOUT_S, shown, keygen_seed, binding.spills)

    def check(self, case: Case, plan: RunPlan, ended: Ended) -> Run:
        launch, _, shown, keygen_seed, spills = plan
        checker, events = self._checkers[case.work_key], _events_of(launch, ended)
        self._require_same_plugin(case)
        try:
            start, phases = Start.model_validate(events[0]), [Timed.model_validate(event) for event in events[1:]]
            launch.ranks = [Rank(host=rank.host, threads=rank.threads, cpus=rank.cpus) for rank in start.ranks]
            _check_shape(case, start, phases)
            for event in events[1:]:
                checker.check(event, shown, keygen_seed, from_library=start.ranks[0].library is not None)
        except WrongOutputError as error:
            raise CaseError(f"wrong output: {error}", launch) from None
        except (ValueError, LookupError, TypeError) as error:
            raise CaseError(f"its answer makes no sense: {error}", launch) from None
        if difference := start.other_code(self._binary.catalogue.build.libraries, case.library):
            raise CaseError(f"{difference}, and the two are never pooled", launch)
        case.library = start.ranks[0].library
        by_binary = [event["checked"] for event in events[1:] if event.get("checked")]
        launch.check = "; ".join([*by_binary, checker.describe(shown, keygen=keygen_seed is not None)])
        facts = start.ranks[0].model_dump(include={"kernel", "library"})
        facts |= {"work": start.work, "cores_allowed": cores_allowed(launch.ranks), "plugin_digest": case.plugin_digest}
        facts["spills"] = list(spills)
        return Run(launch, phases, verified=True, other_load=ended.other_load, startup_ns=start.startup_ns, facts=facts)

    def _require_same_plugin(self, case: Case) -> None:
        """Notes the digest of the case's plug-in, and fails the case if that has changed since its first run."""
        if file := self._binary.plugins.get(case.implementation or ""):
            try:
                digest = file_digest(file)
            except OSError as error:
                raise CaseError(f"cannot read the plug-in {case.implementation}: {error.strerror}") from None
            if case.plugin_digest not in (None, digest):
                raise CaseError("the plug-in changed during the experiment, and two versions are never pooled")
            case.plugin_digest = digest

    def _request(self, case: Case) -> dict[str, Any]:
        parameters = Parameters.model_validate(case).model_dump(exclude={"options": {SIDE, PLACEMENT}})
        return {"command": "run", **parameters, **self._plugins(case), "seed": self._seed, "key": self._key(case)}

    def _plugins(self, case: Case) -> dict[str, Any]:
        plugins = self._binary.plugins_for(case.implementation)
        return {"plugins": plugins} if plugins else {}

    def _key(self, case: Case) -> dict[str, str]:
        """The working key, made once for all cases that agree on the axes that change it, whichever asks first."""
        algorithm = self._binary.catalogue.algorithm(case.algorithm)
        options = {
            axis.name: case.options[axis.name] for axis in (algorithm.options if algorithm else []) if axis.changes_key
        }
        size = {"algorithm": case.algorithm, "curve": case.curve, "key_bits": case.key_bits, "options": options}
        known_as = json.dumps(size)
        if known_as not in self._keys:
            maker = {"implementation": case.implementation, **self._plugins(case)}
            request = json.dumps({"command": "key", **size, **maker, "seed": self._seed})
            launch = Launch(command=[str(self._binary.path)], input=request)
            events = _events_of(launch, run_child(launch, _KEY_TIMEOUT_S, self._interrupted))
            if not events or "key" not in events[0]:
                raise CaseError("its answer holds no key", launch)
            self._keys[known_as] = events[0]["key"]
        return self._keys[known_as]

    def _bind(self, case: Case) -> Binding:
        plugin = self._binary.plugins.get(case.implementation or "")
        files = list(dict.fromkeys(filter(None, [*self._binary.files, plugin])))
        return self._cluster.bind(case, files, self._interrupted)

    def _launch(self, case: Case, request: dict[str, Any], binding: Binding) -> Launch:
        """A run's command and input. The binary pins its threads itself, alike for OpenMP, plain threads and ranks."""
        command, environment = [str(self._binary.path)], binding.openmp() | {"OMP_PROC_BIND": "false"}
        if case.processes > 1:
            ranks = [(host.address, [*command, "--mpi"]) for host, _ in binding.ranks()]
            command = self._cluster.mpirun.command(ranks, environment, crowded=binding.crowded)
        hosts = [{"ranks": host.ranks, "cpus": host.cpus} for host in binding.hosts]
        text = json.dumps(request | {"hosts": hosts})
        return Launch(command=command, environment=environment, input=text, binding=binding.describe())


def _events_of(launch: Launch, ended: Ended) -> list[dict[str, Any]]:
    launch.stderr = ended.stderr
    if ended.failure:
        raise CaseError(complaint(ended), launch)
    try:
        return read_events(ended.stdout)
    except ValueError as error:
        raise CaseError(f"its answer makes no sense: {error}", launch) from None


def items_to_check(count: int, case: Case, rng: random.Random) -> list[int]:
    """The first and last items of the message and of workers' shares, where a wrong split shows, and some at random."""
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
    expected, reported = timed_phases(case.phases), [timed.phase for timed in phases]
    if reported != expected:
        raise ValueError(f"it reports the phases {reported}, not {expected}")
