"""The option `placement`, which a worker adds to its algorithms since it is the one that chooses the CPUs."""

from pkbench.catalogue.schema import PLACEMENT, SPREAD, Algorithm, Axis, Bounds, Choice, Rule

_ONE_NODE_WARNING = "This machine has one socket and one NUMA node, so spread places its workers as compact does."
_ONE_WORKER_RULE = Rule(
    when={PLACEMENT: [SPREAD], "threads": [1]},
    require={"processes": Bounds(min=2)},
    reason="One worker cannot be spread, and is the baseline of both placements",
)


def with_placement(algorithm: Algorithm, *, can_spread: bool) -> Algorithm:
    """The algorithm with the axis `placement`, unless it is a program with its own parameter of that name."""
    if algorithm.axis(PLACEMENT):
        return algorithm
    choices = [
        Choice(value="compact", help="Fill one NUMA node, and one socket, before the next"),
        Choice(
            value=SPREAD, help="Deal them over the sockets and nodes", warning=None if can_spread else _ONE_NODE_WARNING
        ),
    ]
    about = "Which of a host's cores the workers get."
    axis = Axis(name=PLACEMENT, title="Placement", help=about, default="compact", choices=choices, parallel=True)
    return algorithm.model_copy(update={"axes": [*algorithm.axes, axis], "rules": [*algorithm.rules, _ONE_WORKER_RULE]})
