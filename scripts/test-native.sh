#!/usr/bin/env bash
# Checks the format of all C++ and Rust, then runs the native core's tests under the sanitisers.
set -euo pipefail

source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"
source "$PKBENCH_ROOT/scripts/build.sh"
cd "$PKBENCH_ROOT"

find native tests examples/plugins \( -name '*.[ch]pp' -o -name '*.[ch]' \) -print0 |
  xargs -0 clang-format --dry-run --Werror
# The toolchain has no Rust.
if rustfmt --version &>/dev/null; then rustfmt --edition 2021 --check native/plugins/aws-lc/src/lib.rs; fi
build_cmake sanitized -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1 -DPKBENCH_TESTS=ON -DPKBENCH_SANITIZE=ON
build_native
python -m tests.native.fuzz.seeds build/sanitized

# ThreadSanitizer cannot start where the kernel randomises addresses widely.
fixed_addresses=(setarch --addr-no-randomize)
"${fixed_addresses[@]}" true 2>/dev/null || fixed_addresses=()
"${fixed_addresses[@]}" ctest --test-dir build/sanitized --output-on-failure --no-tests=error --parallel 2
