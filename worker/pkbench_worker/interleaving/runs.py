"""Each case runs whole, one after another. The finer methods build on this for the cases that they cannot take."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from pkbench.experiments.models import Case
from pkbench_worker.sampling import CaseError, Run, Sampler

type Outcome = tuple[Case, Run | CaseError]


class Runs:
    """Measures the rounds of one experiment, a whole run at a time."""

    def __init__(self, samplers: Mapping[str, Sampler], interrupted: Callable[[], bool], rounds: int) -> None:
        self.samplers = samplers
        self.interrupted = interrupted
        self.rounds = rounds
        # Inner repetitions by case and phase. A case's first run calibrates them, and all later ones keep them.
        self.repetitions: dict[int, dict[str, int]] = defaultdict(dict)

    def groups(self, order: Sequence[Case]) -> list[list[Case]]:
        """A round's cases, from their shuffled order, as the groups that are measured at once."""
        return [[case] for case in order]

    def measure(self, group: Sequence[Case], round_: int) -> Iterator[Outcome]:
        """Measures prepared cases, and notes in each one's `run_s` how much of the round it took."""
        for case in group:
            started = time.monotonic()
            try:
                run = self.samplers[case.algorithm].sample(case, round_, self.repetitions[case.id])
            except CaseError as error:
                yield case, error
            else:
                case.run_s = time.monotonic() - started
                self.repetitions[case.id] |= {timed.phase: timed.repetitions for timed in run.phases}
                yield case, run
