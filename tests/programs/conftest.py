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
# Neither side can end before the other has begun.
MEETING = r"""
name: meeting
command: [sh, -c, 'eval "$0"', "{body}"]
warm_up: false
timeout_seconds: 5
check: {pattern: 'result (\S+)'}
parameters:
  body:
    type: choice
    default: echo result $$
    values:
      - ": >left; until [ -e right ]; do :; done; echo result 1; grep Cpus_allowed_list /proc/self/status"
      - ": >right; until [ -e left ]; do :; done; i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done; echo result 2"
      - echo result $$
      - sleep 0.1; echo result 1
      - for n in 1 2 3; do (i=0; while [ $i -lt 30000 ]; do i=$((i+1)); done) & done; wait; echo result 1
      - exit 3
      - sleep 876.5
"""
SIGNER = r"""
name: signer
command: [echo, "{key_bits} bits: 2.5 signatures, and {message_length} checks in 8 ms"]
warm_up: false
parameters:
  key_bits: {type: choice, default: 2048, values: [1024, 2048, 3072]}
  message_length: {type: integer, default: 100}
items: "{message_length}"
security_bits: {3072: 128, 2048: 112}
phases:
  sign: {pattern: '(\S+) signatures', unit: k/s}
  verify: {pattern: 'in (\S+) ms', unit: ms}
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
# The last digits of its sum depend on the number of threads.
SUMMING = r"""
name: summing
command: [echo, "sum {step}0000000{threads}"]
warm_up: false
parameters:
  step: {type: number, default: 0.5}
check: {pattern: 'sum (\S+)', tolerance: 1e-6}
"""
# Each run uses up what its set-up step wrote.
CONSUMING = r"""
name: consuming
setup: [sh, -c, 'echo "$0" >fresh', "{size}"]
command: [sh, -c, '[ "$(cat fresh)" = "$0" ] && rm fresh', "{size}"]
warm_up: false
parameters:
  size: {type: integer, default: 1}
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
    (folder / "meeting.yaml").write_text(MEETING)
    (folder / "signer.yaml").write_text(SIGNER)
    (folder / "summing.yaml").write_text(SUMMING)
    (folder / "consuming").mkdir()
    (folder / "consuming/consuming.yaml").write_text(CONSUMING)
    (folder / "broken.yaml").write_text("name: broken\ncommand: [x]\nmpi: perhaps\n")
    return folder


@pytest.fixture(scope="package")
def lab(programs):
    with Instance(programs.parent, programs_dir=programs, token="secret") as started:
        yield started
