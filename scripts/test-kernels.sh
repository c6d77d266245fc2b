#!/usr/bin/env bash
# Tests the batch kernels of build/native: their results in every form that this CPU runs, their constant time, and
# that no vector instruction can reach a CPU without it. Needs the toolchain on PATH.
set -euo pipefail
build=$(cd "$(dirname "$0")/.." && pwd)/build/native
tests=$build/kernel-tests

fail() { echo "test-kernels: $*" >&2; exit 1; }
memcheck() { valgrind --quiet --error-exitcode=9 "$tests/constant-time" "$@"; }
run_tests() { "$tests/$1" --gtest_brief=1 "${@:2}" | grep -vE 'Skipped$|CPU lacks|words form|^$'; }

check_constant_time() {
  local leak status
  memcheck "$(grep -owm1 adx /proc/cpuinfo)" || fail "a branch or an address depends on a secret"
  for leak in branch address; do
    status=0
    memcheck "$leak" 2>/dev/null || status=$?
    ((status == 9)) || fail "memcheck missed the $leak that depends on a secret on purpose"
  done
}

# The linker may pick any file's copy of a weak symbol, so a vector file must offer no code but its entry point.
check_vector_files() {
  local object shared
  for object in "$build"/CMakeFiles/core.dir/batch/forms/{adx,avx2,ifma}_*.o; do
    [[ -e $object || $(uname -m) == x86_64 ]] || continue
    shared=$(nm --defined-only --extern-only --demangle "$object" | grep ' [TWi] ')
    [[ $shared != *$'\n'* && $shared == *::new_* ]] || fail "$object shares more than its entry point: $shared"
  done
}

ninja -C "$build" -j "$(nproc)" --quiet kernel-tests/all
check_vector_files
check_constant_time &
run_tests kernel-tests || results=failed
if grep -qw avx2 /proc/cpuinfo; then run_tests bounds-tests --gtest_filter='Narrow.*:*/avx2' || results=failed; fi
wait $!
[[ -z ${results:-} ]] || fail "a kernel gave a wrong result"
