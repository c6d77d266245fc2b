#!/usr/bin/env bash
# Every check, as `./run test` runs it. With arguments, only pytest with those.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"
source "$PKBENCH_ROOT/scripts/build.sh"
cd "$PKBENCH_ROOT"

build_native
build_ui
(($# == 0)) || exec pytest "$@"

check_python() { ruff check && ruff format --check && lint-imports --no-cache && mypy; }
check_frontend() { npm --prefix frontend run check; }
test_native() { scripts/test-native.sh; }
test_kernels() { scripts/test-kernels.sh; }
test_binary() { pytest -q tests/native tests/kernels; }
test_lab() { pytest -q --durations=5 tests/{worker,cluster,sharing,programs}; }
test_services() { pytest -q --durations=10 tests --ignore=tests/{native,kernels,worker,cluster,sharing,programs}; }

# Runs each step even if an earlier one failed, and prints its output in one piece.
steps() {
  local step output verdict status=0
  for step; do
    SECONDS=0
    if output=$("$step" 2>&1); then verdict=passed; else verdict=FAILED status=1; fi
    printf '\n== %s %s in %s s\n%s\n' "$step" "$verdict" "$SECONDS" "$output"
  done
  return $status
}

# The tests of the services and the lab mostly wait for processes, so the compilers and linters run beside them.
say "running the checks"
steps check_python check_frontend test_native test_kernels test_binary &
compilers=$!
steps test_lab &
lab=$!
status=0
steps test_services || status=1
wait $compilers || status=1
wait $lab || status=1
if ((status == 0)); then say "all checks passed"; else say "a check FAILED; see above"; fi
exit $status
