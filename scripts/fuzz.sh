#!/usr/bin/env bash
# scripts/fuzz.sh [SECONDS]
# Fuzzes the binary's requests with libFuzzer under the sanitisers, on one core; by default for ten minutes.
# The corpus grows in build/fuzz/corpus. A request that fails is saved in build/fuzz; give it to fuzz-requests there.
set -euo pipefail

source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"
source "$PKBENCH_ROOT/scripts/build.sh"
cd "$PKBENCH_ROOT"

seconds=${1:-600}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || { say "usage: scripts/fuzz.sh [SECONDS]"; exit 2; }

home=$(toolchain_home)
environment=$PKBENCH_ROOT/tests/native/fuzz/environment.yml
clang=$home/clang-$(fingerprint "$environment")
locked "$home" install_environment "$home" "$clang" "$environment" Clang

build_native
# Clang keeps the carry intrinsics in immintrin.h alone.
flags="-O1 -g1 $([[ $(uname -m) != x86_64 ]] || echo -include immintrin.h)"
build_cmake fuzz -DCMAKE_CXX_COMPILER="$clang/bin/clang++" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="$flags" \
  -DPKBENCH_FUZZ=ON -DPKBENCH_SANITIZE=ON -DPKBENCH_MPI=OFF -DPKBENCH_WERROR=OFF
python -m tests.native.fuzz.seeds build/fuzz

cd build/fuzz
mkdir -p corpus
cpu=$(python -c 'import os; print(max(os.sched_getaffinity(0)))')
# A seed that is longer than max_len would be cut, and those with ML-DSA's keys have up to 20 KiB.
PATH=$clang/bin:$PATH exec taskset -c "$cpu" ./fuzz-requests corpus seeds -dict=dictionary -max_len=32768 -timeout=20 \
  -max_total_time="$seconds" -print_final_stats=1
