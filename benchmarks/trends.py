"""Change points on seeded series, bisection in a real repository, and a long trend's page. Arguments choose parts."""

import itertools
import math
import random
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from sqlalchemy import insert

from benchmarks.common import Scorecard, browser_page, scratch_instance
from benchmarks.database import answer_ms
from pkbench import db
from pkbench.commits.models import Branch, Commit
from pkbench.trends.change_points import change_points
from tests.gated_program import git
from tests.synthetic import export_file, hash_of, tracked

SERIES, LENGTH, NOISE = 1000, 200, 0.02
BISECTIONS, COMMITS = 10, 64
LONG_HISTORY = 5000

# The work is a chain of dependent multiplications, so its time does not depend on where the code lies.
_SOURCE = """
#include <stdio.h>
int main(void) {{
  unsigned long x = 1;
  for (long i = 0; i < {steps}; ++i) x = x * x + 6364136223846793005;
  printf("%lu {number}\\n", x);
}}
"""
_MANIFEST = """
name: planted-{run}
command: [./bench]
source:
  git: repository
  build: [sh, -c, 'echo >> "$0/builds.log" && gcc -O2 bench.c -o bench', "{{manifest_folder}}"]
"""


def detection(card: Scorecard) -> None:
    rng = random.Random(1)

    def firsts(step_at: int) -> list[int]:
        values = [(1.05 if place >= step_at else 1) * math.exp(rng.gauss(0, NOISE)) for place in range(LENGTH)]
        return [one.first for one in change_points(values, [0] * LENGTH)]

    places = [rng.randrange(10, LENGTH - 10) for _ in range(SERIES)]
    placed = sum(len(found := firsts(place)) == 1 and abs(found[0] - place) <= 2 for place in places)
    card.at_least("A 5% step is the only change, and within two commits, in 100", 100 * placed / SERIES, 95)
    false = sum(bool(firsts(LENGTH)) for _ in range(SERIES))
    card.at_most("Unchanged series with a change point, in 100", 100 * false / SERIES, 5)


def plant(folder: Path, run: int) -> tuple[list[str], int]:
    """A repository's commits, and which is the first to be 10% slower. The broken one is not it, or its parent."""
    rng, repository = random.Random(run), folder / "repository"
    repository.mkdir(parents=True)
    git(repository, "init", "--quiet")
    slow = rng.randrange(1, COMMITS)
    # Every second run breaks the commit that a bisection tries first.
    choices = [number for number in range(1, COMMITS - 1) if number not in (slow - 1, slow)]
    broken = rng.choice(choices) if run % 2 else min(choices, key=lambda number: abs(number - 31))
    for number in range(COMMITS):
        source = _SOURCE.format(steps=22_000_000 if number >= slow else 20_000_000, number=number)
        (repository / "bench.c").write_text("not C" if number == broken else source)
        git(repository, "add", "bench.c")
        git(repository, "commit", "--quiet", "--message", f"Change {number}")
    (folder / "planted.yaml").write_text(_MANIFEST.format(run=run))
    return git(repository, "rev-list", "--reverse", "HEAD").split(), slow


def bisection(card: Scorecard) -> None:
    with tempfile.TemporaryDirectory() as programs:
        planted = [plant(Path(programs, str(run)), run) for run in range(BISECTIONS)]
        with scratch_instance(programs_dir=programs) as instance:
            named, builds, seconds = 0, [], []
            for run, (commits, slow) in enumerate(planted):
                started = time.monotonic()
                done = instance.cli("bisect", "--algorithm", f"planted-{run}", "--good", commits[0], "--bad", "HEAD")
                seconds.append(time.monotonic() - started)
                builds.append(len(Path(programs, str(run), "builds.log").read_text()))
                named += done.returncode == 0 and done.stdout.split()[-1] == commits[slow]
                print(f"Commit {slow}: {builds[-1]} builds, {seconds[-1]:.0f} s. {done.stdout.splitlines()[0]}")
    card.at_least(
        f"Bisections of {BISECTIONS} that name the planted commit", named, 9, f"({median(seconds):.0f} s each)"
    )
    card.at_most("The most builds that one needed", max(builds), 10)


def level_ns(number: int) -> float:
    return 1000 * 1.08 ** (number // 1100) * math.exp(random.Random(number).gauss(0, 0.01))


def page(card: Scorecard) -> None:
    """Two cases of 10 rounds at each commit, paired with an anchor."""
    dates = [datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=number) for number in range(LONG_HISTORY + 1)]
    commits = [
        {"program": "long", "hash": hash_of(number), "parent": hash_of(number - 1) if number else ""}
        | {"subject": f"Change {number}, with a subject of the usual length", "committed_at": when}
        | {"url": f"https://forge.invalid/long/commit/{hash_of(number)}"}
        for number, when in enumerate(dates)
    ]
    with scratch_instance() as instance:
        with db.connect(instance.database_url).begin() as connection:
            connection.execute(insert(Commit), commits)
            connection.execute(
                insert(Branch).values(program="long", name="main", tip=commits[-1]["hash"], is_default=True)
            )
        for numbers in itertools.batched(range(1, LONG_HISTORY + 1), 250):
            made = export_file(*(tracked("long", number, level_ns(number), threads=(1, 2)) for number in numbers))
            instance.api.post("/import", json=made, timeout=600).raise_for_status()
        while (trend := instance.get("/trends/long"))["pending"]:
            pass
        print(f"{len(trend['places'])} commits; changes at {[one['place'] for one in trend['changes']]}")
        for measure in ("time", "speedup"):
            times = sorted(answer_ms(instance, f"/trends/long?measure={measure}") for _ in range(20))
            card.at_most(
                f"The page's data, {measure} (median; the longest took {times[-1]:.0f})", median(times), 300, "ms"
            )
        with browser_page() as browser:
            started = time.monotonic()
            browser.goto(f"{instance.address}/trends/long")
            browser.wait_for_selector(".chart-point")
            print(f"The page draws in {time.monotonic() - started:.1f} s")


def main(parts: list[str]) -> None:
    card = Scorecard()
    for part in (detection, bisection, page):
        if part.__name__ in parts or not parts:
            part(card)
    card.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
