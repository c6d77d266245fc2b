"""`pkbench programs` and `pkbench dry-run`: this machine's view of its manifests, with nothing stored."""

import shlex
import sys

from pkbench.catalogue.schema import Catalogue, as_text
from pkbench.cli.files import printable
from pkbench.errors import BadInputError
from pkbench.experiments.submission import new_case
from pkbench.settings import Settings
from pkbench.specs.parameters import label
from pkbench.specs.schema import METHOD_FIELDS, Spec
from pkbench.specs.sweep import expand
from pkbench.units import format_ns
from pkbench_worker.agreement import disagreement
from pkbench_worker.sampling import CaseError
from pkbench_worker.toolbox import Toolbox


def list_programs(settings: Settings) -> int:
    if settings.programs_dir is None:
        raise BadInputError("is not set; point it at a folder of manifests", "PKBENCH_PROGRAMS_DIR")
    registry = Toolbox(settings).registry
    for name, program in registry.programs.items():
        print(f"{name}: {shlex.join(program.manifest.command)}")
        for axis in program.manifest.algorithm().options:
            print(f"  --{axis.name.replace('_', '-')}: {axis.allowed()} (default {as_text(axis.default)})")
    for broken in registry.broken:
        print(broken, file=sys.stderr)
    return 2 if registry.broken else 0


def dry_run(settings: Settings, spec: Spec) -> int:
    """Runs each case of a spec once, compares their outputs, and prints the outcome. Returns the exit status."""
    toolbox = Toolbox(settings)
    samplers, failures = toolbox.samplers(spec.seed, lambda: False, spec.latency_pass), 0
    spec = _without_method(spec, toolbox.catalogue).fitted_to(toolbox.cores)
    agreement, ran = toolbox.agreement(samplers), {}
    for planned in expand(spec, toolbox.catalogue).cases.values():
        case, axes = new_case(planned), planned.parameters.axes()
        case.id = case.number
        print(label(axes, axes), flush=True)
        try:
            samplers[case.algorithm].prepare(case)
            run = samplers[case.algorithm].sample(case, 1, {})
        except CaseError as error:
            failures += 1
            lines = [error.launch.shell_command(), error.launch.stdout, error.launch.stderr] if error.launch else []
            lines.append(f"FAILED: {error}")
        else:
            ran[case.id] = case, label(axes, axes)
            for timed in run.phases:
                agreement.add(case, 1, timed.phase, timed.digest, timed.full_digest)
            lines = [
                run.launch.shell_command(),
                *(f"{timed.phase}: {format_ns(timed.wall_ns)}" for timed in run.phases),
            ]
            lines += run.facts.get("warnings", [])
            lines.append(f"checked: {run.launch.check}" if run.verified else "unverified: the manifest has no check")
        for line in "\n".join(filter(None, lines)).splitlines():
            print(f"  {printable(line)}")
    dissenters = [ran[id_] for id_ in sorted(agreement.dissenters(1, ran))]
    for case, name in dissenters:
        print(printable(f"FAILED: {name}: {disagreement(case)}"))
    return 1 if failures or dissenters else 0


def _without_method(spec: Spec, catalogue: Catalogue) -> Spec:
    """The spec without options such as --precision, which mean nothing to a single run unless they name a parameter."""
    named = (catalogue.algorithm(str(name)) for axes in spec.all_axes() for name in axes.get("algorithm", []))
    unused = set(METHOD_FIELDS) - {axis.name for algorithm in named if algorithm for axis in algorithm.axes}
    options = {name: value for name, value in (spec.options or {}).items() if name not in unused}
    return spec.model_copy(update={"options": options})
