"""What a user waits for, and what the idle stack takes from the machine that it measures."""

import signal
import subprocess
import time
from pathlib import Path
from statistics import median

import psutil

from benchmarks.common import Scorecard, browser_page, scratch_instance
from pkbench import processes
from tests.instance import Instance, alive, environment_for, wait_for

RUN = Path(__file__).parents[1] / "run"
IDLE_S = 30
TABS = 20
FIRST_TIMING = ".chart-point"
ENDLESS = {"algorithm": "rsa", "implementation": "textbook", "message_length": 500_000, "processes": 2}


def first_visit(instance: Instance, card: Scorecard) -> None:
    with browser_page() as page:
        page.goto(instance.address, wait_until="networkidle")
        button = page.get_by_role("button", name="Run", exact=True).first
        button.hover()
        started = time.monotonic()
        button.click()
        page.locator(FIRST_TIMING).first.wait_for()
        card.at_most("From Run to the first timing on the page", time.monotonic() - started, 2, "s")
        [experiment] = instance.get("/experiments")["items"]
        assert instance.wait(experiment, every_s=0.5)["status"] == "finished"
        card.at_most("From Run to the end of the prefilled experiment", time.monotonic() - started, 30, "s")


def cancelling(instance: Instance, card: Scorecard) -> None:
    experiment = instance.submit(ENDLESS)
    ranks = instance.ranks(2)
    time.sleep(2)
    started = time.monotonic()
    instance.api.post(f"/experiments/{experiment['id']}/cancel")
    wait_for(lambda: not alive(ranks))
    card.at_most("From cancelling to the end of both ranks", time.monotonic() - started, 2, "s")
    instance.wait(experiment)


def many_tabs(instance: Instance, card: Scorecard) -> None:
    """One browser, whose tabs share its six connections. All of them count as seen, so all keep asking."""
    running = instance.submit(ENDLESS)
    waiting = [instance.submit(ENDLESS) for _ in range(TABS)]
    with browser_page() as first:
        assert first.context.browser
        context = first.context.browser.new_context()
        for experiment in waiting:
            tab = context.new_page()
            tab.goto(f"{instance.address}/experiments/{experiment['id']}")
            tab.get_by_text("in line").wait_for()
        times = []
        for tab in context.pages[::4]:
            button = tab.get_by_role("button", name="Cancel")
            button.hover()
            started = time.monotonic()
            button.click()
            tab.wait_for_function("() => !!document.querySelector('[data-status=cancelled]')")
            times.append(time.monotonic() - started)
        card.at_most(f"From Cancel to “cancelled” with {TABS} tabs open, slowest of {len(times)}", max(times), 2, "s")
    for experiment in [*waiting, running]:
        instance.api.post(f"/experiments/{experiment['id']}/cancel")
    instance.wait(running)


def idling(instance: Instance, card: Scorecard) -> None:
    def cpu_s(family: list[psutil.Process]) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in alive(family))

    time.sleep(5)
    family = instance.family()
    before = cpu_s(family)
    time.sleep(IDLE_S)
    card.at_most("Idle stack, share of one core", 100 * (cpu_s(family) - before) / IDLE_S, 1, "%")
    memory = [process.memory_full_info() for process in alive(family)]
    card.at_most("Idle stack, memory with shared pages counted once", sum(m.pss for m in memory) / 1e6, 500, "MB")
    card.at_most("Idle stack, sum of resident memory", sum(m.rss for m in memory) / 1e6, 500, "MB")


def start_s(folder: Path) -> float:
    started = time.monotonic()
    command = [str(RUN), "serve", "--port", "0"]
    server = processes.spawn(command, signal.SIGTERM, env=environment_for(folder), stdout=subprocess.PIPE)
    assert server.stdout
    assert b"ready" in server.stdout.readline()
    elapsed = time.monotonic() - started
    processes.stop(server, grace_s=30)
    return elapsed


def main() -> None:
    card = Scorecard()
    with scratch_instance() as instance:
        first_visit(instance, card)
        cancelling(instance, card)
        many_tabs(instance, card)
        idling(instance, card)
        folder = instance.folder / "second"
        start_s(folder)
        card.at_most("A later ./run, until it prints its address", median(start_s(folder) for _ in range(3)), 5, "s")
    card.finish()


if __name__ == "__main__":
    main()
