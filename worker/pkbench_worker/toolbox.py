"""Everything that this machine can measure now: the binary's algorithms and the registered programs."""

import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from pkbench.catalogue.schema import Rule
from pkbench.plugins.store import installed
from pkbench.settings import Settings
from pkbench.specs.counts import Cores
from pkbench_worker.agreement import Agreement
from pkbench_worker.cluster import Cluster
from pkbench_worker.digests import file_state
from pkbench_worker.native.binary import Binary
from pkbench_worker.native.sampler import NativeSampler
from pkbench_worker.placement import with_placement
from pkbench_worker.programs.history import History
from pkbench_worker.programs.instructions import InstructionCounter
from pkbench_worker.programs.registry import load_registry, manifest_files
from pkbench_worker.programs.repository import Repository
from pkbench_worker.programs.sampler import ProgramSampler
from pkbench_worker.sampling import Sampler

_NO_MPIRUN = Rule(
    when={}, require={"processes": [1]}, reason="more than one process needs mpirun, which is not on PATH"
)


def _plugin_states(settings: Settings) -> dict[Path, object]:
    return {file: file_state(file) for file in settings.plugins_dir.glob("*")}


class Toolbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cluster = Cluster(settings)
        self._cache = settings.data_dir / "checkouts"
        self._manifests = manifest_files(settings.programs_dir)
        self._plugins = _plugin_states(settings)
        self.binary = Binary(settings.native_binary, installed(settings.plugins_dir))
        built_in = self.binary.catalogue.algorithms
        if not shutil.which("mpirun"):
            built_in = [
                algorithm.model_copy(update={"rules": [*algorithm.rules, _NO_MPIRUN]}) for algorithm in built_in
            ]
        self.registry = load_registry(settings.programs_dir, [algorithm.name for algorithm in built_in])
        placed = partial(with_placement, can_spread=self._cluster.can_spread)
        manifests = (program.manifest for program in self.registry.programs.values())
        registered = [placed(one.algorithm()) if one.bind else one.algorithm() for one in manifests]
        additions = {"algorithms": [*map(placed, built_in), *registered], "broken_manifests": self.registry.broken}
        self.catalogue = self.binary.catalogue.model_copy(update=additions)

    @property
    def cores(self) -> Cores:
        return self._cluster.cores

    @property
    def outdated(self) -> bool:
        added = manifest_files(self._settings.programs_dir), _plugin_states(self._settings)
        return self.binary.replaced or added != (self._manifests, self._plugins)

    def history_of(self, name: str, interrupted: Callable[[], bool]) -> History | None:
        """A registered program's git history, or None if there is no such program or it has no repository."""
        program = self.registry.programs.get(name)
        if program is None or program.manifest.source is None:
            return None
        return History(Repository(program.manifest.source, program.folder, self._cache, interrupted))

    def samplers(
        self,
        seed: int,
        interrupted: Callable[[], bool],
        latency_pass: bool | None = None,
        count_instructions: bool | None = None,
    ) -> dict[str, Sampler]:
        """New samplers for one experiment, by the name of their algorithm."""
        native: Sampler = NativeSampler(self.binary, self._cluster, seed, interrupted, latency_pass)
        counter = InstructionCounter(interrupted) if count_instructions else None
        return {algorithm.name: native for algorithm in self.binary.catalogue.algorithms} | {
            name: ProgramSampler(program, self._cluster, seed, self._cache, interrupted, counter)
            for name, program in self.registry.programs.items()
        }

    def agreement(self, samplers: Mapping[str, Sampler]) -> Agreement:
        """A new comparison of the outputs of those samplers' cases, with each program's tolerance."""
        programs = {name: one.agree for name, one in samplers.items() if isinstance(one, ProgramSampler)}
        return Agreement(self.binary.added, programs)
