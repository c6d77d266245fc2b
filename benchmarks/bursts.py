"""Seeded, bursty load on every core, as other people's jobs would make it."""

import multiprocessing
import os
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager

PROCESSES_PER_CPU = 2
# Each process is busy half of the time, in bursts about as long as a timed region.
MEAN_BURST_S = 0.05
# More than a core's own caches hold, so that a burst also evicts what it interrupts.
TOUCHED_BYTES = 2 * 2**20


def _burst(seed: str, cpu: int, parent: int) -> None:
    os.sched_setaffinity(0, {cpu})
    rng, memory = random.Random(seed), bytearray(TOUCHED_BYTES)
    while os.getppid() == parent:
        until = time.monotonic() + rng.expovariate(1 / MEAN_BURST_S)
        while time.monotonic() < until:
            memory[::64] = bytes(TOUCHED_BYTES // 64)
        time.sleep(rng.expovariate(1 / MEAN_BURST_S))


@contextmanager
def bursty_load(seed: int) -> Iterator[None]:
    processes = [
        multiprocessing.Process(target=_burst, args=(f"{seed} {cpu} {number}", cpu, os.getpid()), daemon=True)
        for cpu in os.sched_getaffinity(0)
        for number in range(PROCESSES_PER_CPU)
    ]
    for process in processes:
        process.start()
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.join()
