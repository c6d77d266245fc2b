"""Samples a manifest as a worker would, without a server."""

from pathlib import Path
from typing import Any

from pkbench.experiments.models import Case
from pkbench.experiments.submission import new_case
from pkbench.settings import Settings
from pkbench.specs.schema import Spec
from pkbench.specs.sweep import expand
from pkbench_worker.sampling import Run, Sampler
from pkbench_worker.toolbox import Toolbox


def prepared(folder: Path, manifest: str, **fields: Any) -> tuple[Sampler, Case]:
    """A new experiment's sampler, and its last case."""
    (folder / "own.yaml").write_text(f"name: own\n{manifest}")
    toolbox = Toolbox(Settings(programs_dir=folder, data_dir=folder / "data"))
    assert not toolbox.registry.broken
    *_, planned = expand(Spec.parse({"algorithm": "own"} | fields), toolbox.catalogue).cases.values()
    sampler, case = toolbox.samplers(1, lambda: False)["own"], new_case(planned)
    sampler.prepare(case)
    return sampler, case


def sample(folder: Path, manifest: str, **fields: Any) -> Run:
    sampler, case = prepared(folder, manifest, **fields)
    return sampler.sample(case, 1, {})
