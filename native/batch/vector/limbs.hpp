// Integers in radix 2^52, one in each lane: limb i of them all is one vector. A limb has twelve spare bits, so sums
// of products need no carries until they are multiplied again.
#pragma once

#include "batch/vector/radix.hpp"
#include "batch/vector/vector.hpp"

namespace pkbench::batch {
namespace {

// Brings every limb but the top one into [0, 2^52). The output may be the input.
template <int n, class V>
LANES_INLINE void carry(V* out, const V* in) {
  V limb = in[0];
  LANES_UNROLL
  for (int i = 1; i < n; ++i) {
    const V next = in[i] + (limb >> limb_bits);
    out[i - 1] = limb & limb_mask;
    limb = next;
  }
  out[n - 1] = limb;
}

template <int n, class V>
LANES_INLINE void clear(V* t) {
  LANES_UNROLL
  for (int i = 0; i < n; ++i) t[i] = V::zero();
}

// t[0..n] += a[0..n) b. The low halves go first, so that neighbouring instructions are independent.
template <class V>
LANES_INLINE void add_row(V* t, const V* a, int n, const V b) {
  LANES_UNROLL
  for (int j = 0; j < n; ++j) t[j] = t[j].plus_low(b, a[j]);
  LANES_UNROLL
  for (int j = 0; j < n; ++j) t[j + 1] = t[j + 1].plus_high(b, a[j]);
}

// t[0..2n) += a b, in 2 n^2 multiply-adds.
template <int n, class V>
LANES_INLINE void add_product(V* t, const V* a, const V* b) {
  LANES_UNROLL
  for (int i = 0; i < n; ++i) add_row(t + i, a, n, b[i]);
}

// t[0..2n) = 2 t + a^2, in n (n + 1) multiply-adds. The doubling is the one that a square's cross terms need anyway.
template <int n, class V>
LANES_INLINE void double_and_add_square(V* t, const V* a) {
  LANES_UNROLL
  for (int i = 0; i < n; ++i) {
    add_row(t + 2 * i + 1, a + i + 1, n - i - 1, a[i]);
    t[2 * i] = (t[2 * i] + t[2 * i]).plus_low(a[i], a[i]);
    t[2 * i + 1] = (t[2 * i + 1] + t[2 * i + 1]).plus_high(a[i], a[i]);
  }
}

}  // namespace
}  // namespace pkbench::batch
