import shutil
import subprocess
from pathlib import Path

import pytest

from tests.gated_program import register_worker
from tests.instance import Instance

EXAMPLES = Path(__file__).parents[2] / "examples"
SCRIPTS = r"""
name: script
command: [sh, -c, 'eval "$0"', "{body}"]
warm_up: false
timeout_seconds: 2
check: {pattern: 'result (\w+)', command: [grep, -vq, rejected]}
parameters:
  body:
    type: choice
    default: echo result 1
    values:
      - echo result 1
      - echo result $OMP_NUM_THREADS
      - echo nothing
      - echo result rejected
      - echo result 1; env >&2
      - echo result 1; yes | head -c 30000000; yes | head -c 30000000 >&2
      - setsid sleep 987.6 & echo result 1
      - trap '' TERM; setsid sleep 987.6 & sleep 987.6
"""
# Its parameters have the names of metrics.
SHADOWING = """
name: shadowing
command: [echo, "{security_bits}", "{operations}"]
warm_up: false
parameters:
  security_bits: {type: choice, default: low, values: [low, high]}
  operations: {type: integer, default: 7, min: 1, max: 9}
"""
# And these have the names of a spec's fields.
NAMESAKE = """
name: namesake
command: [echo, "{precision}", "{interleave}"]
warm_up: false
parameters:
  precision: {type: choice, default: double, values: [double, "1e-2"]}
  interleave: {type: choice, default: none, values: [none, passes]}
"""


@pytest.fixture(scope="package")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("registered") / "my programs"
    shutil.copytree(EXAMPLES, folder)
    subprocess.run([folder / "build"], check=True)
    register_worker(folder)
    (folder / "script.yaml").write_text(SCRIPTS)
    (folder / "shadowing.yaml").write_text(SHADOWING)
    (folder / "namesake.yaml").write_text(NAMESAKE)
    (folder / "broken.yaml").write_text("name: broken\ncommand: [x]\nmpi: perhaps\n")
    return folder


@pytest.fixture(scope="package")
def lab(programs):
    with Instance(programs.parent, programs_dir=programs, token="secret") as started:
        yield started
