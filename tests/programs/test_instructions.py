"""`count_instructions`. A machine takes one of the two ways to count, so each also has a test of its own parts."""

import shutil
import subprocess

import pytest

from pkbench.experiments.schemas import Launch
from pkbench.metrics import INSTRUCTION_COUNTS
from pkbench_worker.child import Child
from pkbench_worker.programs.instructions import InstructionCounter
from pkbench_worker.sampling import CaseError

# Each step does the same work once more: here, in a copy of this process, in a new program, and after an exec.
STEPS = r"""
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void work(void) {
  for (int page = 0; page < 500; ++page) *(volatile char*)malloc(4096) = 1;
  for (volatile long left = 2000000; left > 0; --left) {}
}

int main(int argc, char** argv) {
  char* alone[] = {argv[0], NULL};
  work();
  if (argc == 1) return 0;
  pid_t child = fork();
  if (child == 0) return work(), 0;
  wait(NULL);
  posix_spawn(&child, argv[0], NULL, NULL, alone, NULL);
  wait(NULL);
  return execv(argv[0], alone);
}
"""
# PERF_TYPE_SOFTWARE and PERF_COUNT_SW_PAGE_FAULTS, which a machine without hardware counters has too.
PAGE_FAULTS = "1:2"


@pytest.fixture(scope="module")
def once_and_four_times(tmp_path_factory):
    program = tmp_path_factory.mktemp("counted") / "steps"
    subprocess.run(["gcc", "-x", "c", "-", "-o", program], input=STEPS, text=True, check=True)
    return Launch(command=[str(program)]), Launch(command=[str(program), "all"])


def test_every_process_is_counted_once(once_and_four_times):
    counter = InstructionCounter(lambda: False)
    once, four_times = (counter.run(launch, 60).count for launch in once_and_four_times)
    assert 6e6 < once < 20e6
    assert four_times / once == pytest.approx(4, abs=0.1)


def test_the_stopwatch_counts_an_event_over_all_descendants(once_and_four_times):
    counts = []
    for launch in once_and_four_times:
        with Child(launch, 60, lambda: False, options=["-e", PAGE_FAULTS]) as child:
            counts.append(child.wait().count)
    if not any(counts):
        pytest.skip("this machine forbids perf_event_open")
    assert counts[1] / counts[0] == pytest.approx(4, abs=0.5)


def test_a_machine_that_cannot_count_says_what_it_lacks(monkeypatch):
    monkeypatch.setattr("pkbench_worker.programs.instructions._EVENT", "99999:0")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(CaseError, match=r"no hardware counter.*valgrind is not"):
        InstructionCounter(lambda: False).run(Launch(command=["true"]), 60)


def test_counts_are_results_beside_the_time_of_an_uncounted_run(lab):
    options = {"ms": 5, "computing": True, "revision": "base"}
    experiment = lab.measure({"algorithm": "whole-worker", "options": options, "count_instructions": True, "rounds": 1})
    [row] = lab.results(experiment)
    [count] = filter(None, (row[name] for name in INSTRUCTION_COUNTS))
    assert 6e6 < count < 20e6
    assert lab.get(f"/experiments/{experiment['id']}/cases/1")["launch"]["command"][0] == "./worker"


@pytest.mark.parametrize(("algorithm", "cause"), [("rsa", "not a registered program"), ("signer", "prints a rate")])
def test_what_cannot_be_counted_is_refused(lab, algorithm, cause):
    response = lab.api.post("/experiments", json={"algorithm": algorithm, "count_instructions": True})
    assert (response.status_code, cause in response.json()["detail"]) == (422, True)
