"""Ranks, standard input, set-up and binding, with real processes."""

import subprocess

import pytest

from pkbench_worker import hardware
from pkbench_worker.sampling import CaseError
from tests.programs.sampling import prepared, sample

TIMED = "time: {pattern: 'took (\\S+) s', unit: s}\n"
CHECKED = "check: {pattern: 'check (\\S+)', equals: PASSED}\n"
MPI = "command: [sh, run.sh]\nmpi: true\nwarm_up: false\n"
# It loads OpenMP's runtime, and starts threads of its own.
PTHREADS = """
#include <omp.h>
#include <pthread.h>
static void* spin(void* nothing) {
  for (double end = omp_get_wtime() + 0.25; omp_get_wtime() < end;) {}
  return nothing;
}
int main(void) {
  pthread_t other;
  pthread_create(&other, 0, spin, 0);
  spin(0);
  return pthread_join(other, 0);
}
"""


def two_ranks(folder, manifest, first, second):
    (folder / "run.sh").write_text(f"if [ $OMPI_COMM_WORLD_RANK = 0 ]; then {first}; else sleep 0.1; {second}; fi")
    return sample(folder, MPI + manifest, processes=2)


def test_the_slowest_rank_gives_the_time_even_if_lines_are_mixed(tmp_path):
    run = two_ranks(tmp_path, TIMED, "printf 'took 2'; sleep 0.2; echo '.5 s'", "echo took 0.1 s")
    assert run.phases[0].wall_ns == 2.5e9
    assert run.launch.stdout == "took 2.5 s\ntook 0.1 s\n"


def test_one_failing_rank_fails_the_case(tmp_path):
    with pytest.raises(CaseError, match="rank 0 printed 'FAILED'"):
        two_ranks(tmp_path, CHECKED, "echo check FAILED", "echo check PASSED")
    with pytest.raises(CaseError, match="out of memory"):
        two_ranks(tmp_path, CHECKED, "echo check PASSED", "echo out of memory >&2; exit 3")


@pytest.mark.parametrize("stdin", ["input.txt", "{text: check PASSED}"])
def test_rank_0_reads_standard_input(tmp_path, stdin):
    (tmp_path / "input.txt").write_text("check PASSED")
    run = two_ranks(tmp_path, CHECKED + f"stdin: {stdin}", "sleep 0.1; cat", "cat")
    assert run.launch.check.startswith("1 of 2 ranks printed 'PASSED'")


def test_ranks_of_the_manifests_own_launcher_are_not_taken_for_one(tmp_path):
    (tmp_path / "run.sh").write_text("echo took 1$OMPI_COMM_WORLD_RANK s")
    with pytest.raises(CaseError, match="write mpi: true"):
        sample(tmp_path, TIMED + "command: [sh, -c, 'mpirun --allow-run-as-root --oversubscribe -n 2 sh run.sh']")


@pytest.mark.parametrize("stdin", ["'in {n}.txt'", "{text: '{n}'}"])
def test_standard_input_is_a_file_or_text_and_the_shown_command_gives_it_too(tmp_path, stdin):
    (tmp_path / "in 0.1.txt").write_text("0.1\n")
    manifest = f"command: [cat]\nstdin: {stdin}\nparameters: {{n: {{type: number, default: 1}}}}"
    launch = sample(tmp_path, manifest, options={"n": "1e-1"}).launch
    assert launch.stdout == subprocess.check_output(["sh", "-c", launch.shell_command()], text=True) == "0.1\n"


def test_an_input_that_is_missing_or_changes_fails_the_case(tmp_path):
    with pytest.raises(CaseError, match=r"numbers\.txt"):
        sample(tmp_path, "command: [cat]\nstdin: numbers.txt")
    (tmp_path / "numbers.txt").write_text("1")
    sampler, case = prepared(tmp_path, "command: [cat]\nstdin: numbers.txt")
    (tmp_path / "numbers.txt").write_text("1 2")
    with pytest.raises(CaseError, match="never pooled"):
        sampler.sample(case, 1, {})


@pytest.mark.parametrize("words", ["'<', numbers", "<numbers", "-n, '<', './{threads}'"])
def test_a_redirected_file_is_not_timed_as_no_input(tmp_path, words):
    for name in ("numbers", "1"):
        (tmp_path / name).write_text("1")
    with pytest.raises(CaseError, match=r"there is no shell.*with the field stdin"):
        sample(tmp_path, f"command: [echo, {words}]")


@pytest.mark.parametrize("words", ["3 < 5", "a | b", "a && b", "<i", "<", "$NF", "> /dev/null", "2>&1"])
def test_a_shells_syntax_reaches_the_program_as_text_with_a_warning(tmp_path, words):
    run = sample(tmp_path, f"command: {['echo', *words.split()]}\nwarm_up: false")
    [warning] = run.facts["warnings"]
    assert (run.launch.stdout, "there is no shell" in warning) == (f"{words}\n", True)


def test_set_up_comes_before_every_run(tmp_path):
    manifest = "setup: [sh, -c, 'echo {threads} >fresh; echo >>log']\ncommand: [sh, -c, 'cat fresh && rm fresh']"
    sampler, case = prepared(tmp_path, manifest, threads=2)
    launches = [sampler.sample(case, round_, {}).launch for round_ in (1, 2)]
    assert ([launch.stdout for launch in launches], (tmp_path / "log").read_text()) == (["2\n"] * 2, "\n" * 3)
    assert subprocess.check_output(["sh", "-c", launches[0].shell_command()], text=True) == "2\n"


def test_a_failed_set_up_fails_the_case(tmp_path):
    with pytest.raises(CaseError, match=r"set-up step failed.*no room"):
        sample(tmp_path, "setup: [sh, -c, 'echo no room >&2; exit 1']\ncommand: ['true']")


@pytest.mark.skipif(len(hardware.allowed_cpus()) < 2, reason="needs two CPUs")
def test_threads_that_openmp_confines_are_seen_and_can_be_freed(tmp_path):
    subprocess.run(["gcc", "-fopenmp", "-xc", "-", "-o", tmp_path / "spin"], input=PTHREADS, text=True, check=True)
    bound = sample(tmp_path, "command: [./spin]\nwarm_up: false", threads=2)
    assert bound.facts["cores_allowed"] == 1
    assert "bind: false" in bound.facts["warnings"][0]
    assert f"2 threads ready at once, free to run on CPU {hardware.allowed_cpus()[0]}" in bound.launch.binding
    free = sample(tmp_path, "command: [./spin]\nwarm_up: false\nbind: false", threads=2)
    assert (free.facts["cores_allowed"] >= 2, free.facts["warnings"]) == (True, [])
    assert "OMP_PLACES" not in free.launch.environment
    serial = sample(tmp_path, "command: [./spin]\nwarm_up: false\nbind: false")
    assert "more threads" in serial.facts["warnings"][0]
