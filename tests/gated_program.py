"""A registered program with a git history, for the tests and the benchmark of gates."""

import re
import subprocess
from pathlib import Path

# Waits, or computes, for a number of milliseconds that its threads share, unless a lock makes them take turns.
_SOURCE = r"""
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void work(double ms, int computing) {
  if (!computing) usleep(1000 * ms);
  for (volatile long left = computing ? 4e5 * ms : 0; left > 0; --left) {}
}

int main(int argc, char** argv) {
  const double started = omp_get_wtime();
#pragma omp parallel
  {
    const double ms = SLOWDOWN * atof(argv[1]) / omp_get_num_threads();
    LOCK work(ms, argv[2][0] == 't');
  }
  printf("took %.9f s\n", omp_get_wtime() - started);
}
"""
_LOCK = '_Pragma("omp critical")'
_REVISIONS = {
    "base": (1, ""),
    "same": (1, ""),
    "bit-slower": (1.05, ""),
    "slower": (1.2, ""),
    "doubled": (2, ""),
    "locked": (1, _LOCK),
}
_MANIFEST = r"""
name: worker
command: [./worker, "{ms}", "{computing}"]
parameters:
  ms: {type: integer, default: 20}
  computing: {type: boolean, default: false}
time: {pattern: 'took (\S+) s', unit: s}
source: {git: repository, build: [sh, -c, "echo built >> ../builds.log && gcc -fopenmp worker.c -o worker"]}
"""


def git(repository: Path, *arguments: str) -> str:
    identity = ["-c", "user.name=pkbench", "-c", "user.email=pkbench@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=repository, text=True).strip()


def register_worker(programs: Path) -> Path:
    """Returns its repository, which has a tag for each of its revisions and one named `broken`."""
    repository = programs / "repository"
    repository.mkdir(parents=True)
    git(repository, "init", "--quiet")
    sources = {"broken": "not C"} | {
        tag: f"// {tag}\n#define SLOWDOWN {slowdown}\n#define LOCK {lock}\n{_SOURCE}"
        for tag, (slowdown, lock) in _REVISIONS.items()
    }
    for tag, source in sources.items():
        (repository / "worker.c").write_text(source)
        git(repository, "add", "worker.c")
        git(repository, "commit", "--quiet", "--message", tag)
        git(repository, "tag", tag)
    (programs / "worker.yaml").write_text(_MANIFEST)
    # The same program, timed from outside.
    whole = re.sub(r"^time:.*\n", "", _MANIFEST, flags=re.MULTILINE).replace("name: worker", "name: whole-worker")
    (programs / "whole-worker.yaml").write_text(whole)
    return repository
