"""The API and dashboard on 10,000 synthetic experiments with 1,000,000 samples, beside a tenth of that."""

import gzip
import hashlib
import random
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from uuid import UUID

import psutil

from benchmarks.common import Scorecard, browser_page, scratch_instance
from tests.instance import Instance

REQUESTS = 100
PAGE_DRAWN = ".chart-point"
# Each takes an experiment's number. Numbers four apart have the same cases.
QUERIES: dict[str, Callable[[int], str]] = {
    "list": lambda n: "/experiments",
    "search for a common word": lambda n: "/experiments?q=nightly",
    "search for one name": lambda n: f"/experiments?q={experiment_id(n).hex[:12]}",
    "results": lambda n: f"/experiments/{experiment_id(n)}/results",
    "comparison": lambda n: f"/comparison?experiment={experiment_id(n)}&experiment={experiment_id(n + 4)}",
    "history": lambda n: f"/experiments/{experiment_id(n)}/cases/2/history?phase=encrypt",
}


def experiment_id(number: int) -> UUID:
    return UUID(hashlib.md5(str(number).encode()).hexdigest())


def fill(instance: Instance, first: int, last: int, cases: int, rounds: int = 10) -> None:
    values = {"first": first, "last": last, "cases": cases, "rounds": rounds}
    variables = [f"--set={name}={value}" for name, value in values.items()]
    script = Path(__file__).with_name("fill.sql")
    subprocess.run(
        ["psql", "--quiet", "--set=ON_ERROR_STOP=1", instance.database_url, *variables, f"--file={script}"], check=True
    )


def answer_ms(instance: Instance, path: str) -> float:
    started = time.perf_counter()
    instance.api.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def queries(tenth: Instance, whole: Instance, card: Scorecard) -> None:
    rng = random.Random(1)
    for name, path in QUERIES.items():
        # In alternation, so that the machine's drift touches both alike.
        pairs = [
            (answer_ms(tenth, path(rng.randrange(1, 990))), answer_ms(whole, path(rng.randrange(1, 9990))))
            for _ in range(REQUESTS)
        ]
        small, large = (quantiles(times, n=20)[-1] for times in zip(*pairs, strict=True))
        card.at_most(f"{name}, 95th percentile", large, 100, "ms")
        card.at_most("    over the same on a tenth of the data", large / small, 2, "times")


def streaming(instance: Instance, card: Scorecard) -> None:
    server = psutil.Process(instance.process.pid)
    before = peak = server.memory_info().rss
    size = 0
    with instance.api.stream("GET", f"/experiments/{experiment_id(20_002)}/samples.csv") as response:
        for chunk in response.iter_bytes():
            size += len(chunk)
            peak = max(peak, server.memory_info().rss)
    card.at_most(
        f"Server memory gained while streaming {size / 1e6:.0f} MB of samples.csv", (peak - before) / 1e6, 20, "MB"
    )


def pages(instance: Instance, card: Scorecard) -> None:
    with browser_page() as page:
        scripts: list[str] = []
        page.on("request", lambda request: scripts.append(request.url) if request.url.endswith(".js") else None)
        page.goto(instance.address, wait_until="networkidle")
        size = sum(len(gzip.compress(instance.api.get(url).content)) for url in set(scripts))
        card.at_most("Gzipped script on first load", size / 1000, 300, "kB")
        times = []
        for _ in range(5):
            page.goto("about:blank")
            started = time.perf_counter()
            page.goto(f"{instance.address}/experiments/{experiment_id(20_001)}", wait_until="commit")
            # Looks at every frame, where a locator would wait in ever longer steps.
            page.wait_for_function("selector => !!document.querySelector(selector)", arg=PAGE_DRAWN)
            times.append(time.perf_counter() - started)
        card.at_most("A 500-case page, from its address to its chart", median(times), 1, "s")


def main() -> None:
    card = Scorecard()
    with scratch_instance() as tenth, scratch_instance() as whole:
        fill(tenth, 1, 1000, cases=5)
        fill(whole, 1, 10_000, cases=5)
        queries(tenth, whole, card)
        fill(whole, 20_001, 20_001, cases=500)
        fill(whole, 20_002, 20_002, cases=5000)
        streaming(whole, card)
        pages(whole, card)
    card.finish()


if __name__ == "__main__":
    main()
