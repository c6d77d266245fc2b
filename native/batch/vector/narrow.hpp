// What the narrow fields and RSA share. Include avx2.hpp first.
#pragma once

#include "batch/vector/radix.hpp"

namespace pkbench::batch {
namespace {

constexpr int narrow_lanes = sizeof(Lanes) / sizeof(Word);
constexpr Word low_half = 0xffffffff;

// All ones in the lanes where the condition holds.
LANES_INLINE Lanes where_equal(Lanes a, Word b) { return Lanes(a == b); }
LANES_INLINE Lanes where_negative(Lanes a) { return -(a >> 63); }
LANES_INLINE Lanes where_set(Mask mask) {
  Lanes bits;
  LANES_UNROLL
  for (int lane = 0; lane < narrow_lanes; ++lane) bits[lane] = Word{1} << lane;
  return Lanes((bits & mask) == bits);
}

// The checking build, which the tests run, ends the program if a bound that the code relies on fails in any lane.
#ifdef PKBENCH_CHECK_BOUNDS
constexpr bool checks_bounds = true;
#else
constexpr bool checks_bounds = false;
#endif

LANES_INLINE void assert_at_most(Lanes value, Lanes limit) {
  if (checks_bounds && sign_bits(Lanes(value > limit))) __builtin_trap();
}

LANES_INLINE Lanes broadcast(Word x) { return Lanes{} + x; }

}  // namespace
}  // namespace pkbench::batch
