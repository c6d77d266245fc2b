"""The lines that `pkbench verify` prints about a score."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pkbench.known_answers.runner import Score
from pkbench.known_answers.vectors import Vector
from pkbench.units import counted


def report(score: Score, vectors: Sequence[Vector]) -> Iterator[str]:
    """The vectors that did not pass, a line for each implementation, and last the totals."""
    yield from _not_passed(score, vectors)
    for name, counts in score.checks.items():
        yield f"{name:<14}{counts['right']:>7} right{counts['wrong']:>7} wrong{counts['declined']:>7} declined"
        if counts["in part"]:
            yield f"{'':<14}{counts['in part']:>7} of them in part, without {', '.join(sorted(score.left_out[name]))}"
    failed = len(score.faults)
    yield f"{len(score.tried) - failed} passed, {failed} failed, {len(vectors) - len(score.tried)} skipped"


def _not_passed(score: Score, vectors: Sequence[Vector]) -> Iterator[str]:
    """Lines on failed and skipped vectors. Those of a publisher's file that share a cause get one line."""
    skipped: dict[tuple[str, str], list[str]] = defaultdict(list)
    lost: dict[tuple[str, str], int] = Counter()
    for vector in vectors:
        faults = score.faults.get(vector, [])
        if vector not in score.tried:
            if vector.section:
                skipped[vector.section.file, vector.why_skipped].append(vector.section.title)
            else:
                yield f"SKIPPED {vector.name}: {vector.why_skipped}"
            continue
        if vector.section:
            for fault in score.breakdowns.intersection(faults):
                lost[vector.section.file, fault] += 1
            faults = [fault for fault in faults if fault not in score.breakdowns]
        if faults:
            yield f"FAILED {vector.name}, in {len(faults)} of its runs. The first:\n  {faults[0]}"
    for (file, fault), count in sorted(lost.items()):
        yield f"FAILED {file}: {counted(count, 'vector')}, in runs that broke down:\n  {fault}"
    for (file, reason), titles in skipped.items():
        yield f"SKIPPED {file}: {counted(len(titles), 'vector')} ({', '.join(dict.fromkeys(titles))}): {reason}"
