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

# Nothing else needs Clang, so it stays out of the toolchain.
home=$(toolchain_home)
clang=$home/clang-21
if [[ ! -e $clang/.complete ]]; then
  say "installing Clang into $clang (once)"
  rm -rf "$clang"
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$home/mamba} quietly "$(find_conda "$home")" create --yes --prefix "$clang" \
    --override-channels --channel conda-forge clangxx=21 compiler-rt=21 llvm-tools=21 llvm-openmp
  touch "$clang/.complete"
fi

build_native
# Clang keeps the carry intrinsics in immintrin.h alone.
flags="-O1 -g1 $([[ $(uname -m) != x86_64 ]] || echo -include immintrin.h)"
build_cmake fuzz -DCMAKE_CXX_COMPILER="$clang/bin/clang++" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="$flags" \
  -DPKBENCH_FUZZ=ON -DPKBENCH_SANITIZE=ON -DPKBENCH_MPI=OFF -DPKBENCH_WERROR=OFF
python -m tests.native.fuzz.seeds build/fuzz

cd build/fuzz
mkdir -p corpus
cpu=$(python -c 'import os; print(max(os.sched_getaffinity(0)))')
PATH=$clang/bin:$PATH exec taskset -c "$cpu" ./fuzz-requests corpus seeds -dict=dictionary -max_len=4096 -timeout=20 \
  -max_total_time="$seconds" -print_final_stats=1
