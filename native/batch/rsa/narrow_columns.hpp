// Nine neighbouring columns of a long product, which stay in registers while their terms are added.
#pragma once

#include <type_traits>

#include "batch/vector/narrow.hpp"

#define INLINE_LAMBDA __attribute__((always_inline))

namespace pkbench::batch {
namespace {

// Calls step(0) to step(count - 1), each with a constant.
template <int count, int i = 0>
LANES_INLINE void repeat(auto step) {
  step(std::integral_constant<int, i>{});
  if constexpr (i + 1 < count) repeat<count, i + 1>(step);
}

struct Columns {
  static constexpr int width = 9, limb_bits = 29;
  static constexpr Word limb_mask = (Word{1} << limb_bits) - 1;
  // How many products of two limbs a column holds, with room left for carries.
  static constexpr int capacity = 63;

  LANES_INLINE void load(const Lanes* from) {
    repeat<width>([&](auto j) INLINE_LAMBDA { sum[j] = from[j]; });
  }

  LANES_INLINE void store(Lanes* to) const {
    repeat<width>([&](auto j) INLINE_LAMBDA { to[j] = sum[j]; });
  }

  LANES_INLINE void add(int j, Lanes term) {
    assert_at_most(sum[j], ~term);
    sum[j] += term;
  }

  // Column j gets factor times w[j + offset], for j in [first, last).
  template <int offset, int first = 0, int last = width>
  LANES_INLINE void add_row(Lanes factor, const Lanes* w) {
    for (int j = first < 0 ? 0 : first; checks_bounds && j < last && j < width; ++j) {
      assert_at_most(factor | w[j + offset], broadcast(2 * limb_mask + 1));
      assert_at_most(sum[j], ~unsigned_product(factor, w[j + offset]));
    }
    if constexpr (first < last && first < width && last > 0)
      add_row_of_nine<false, offset, first, last>(sum, factor, w);
  }

  // A tile: column j gets v[i] w[j - i], for each i and j below nine with j - i in [low, high).
  template <int low = -width, int high = width>
  LANES_INLINE void add_tile(const Lanes* v, const Lanes* w) {
    repeat<width>([&](auto i) INLINE_LAMBDA { add_row<-i, i + low, i + high>(v[i], w); });
  }

  // A whole tile of signed limbs. The sums are right modulo 2^64.
  LANES_INLINE void add_signed_tile(const Lanes* v, const Lanes* w) {
    repeat<width>([&](auto i) INLINE_LAMBDA { add_row_of_nine<true, -i, 0, width>(sum, v[i], w); });
  }

  // Empties the columns by moving what is above each one's limb to the next. Returns what leaves the last.
  LANES_INLINE Lanes relieve() {
    Lanes carried{};
    repeat<width>([&](auto j) INLINE_LAMBDA { relieve(sum[j], carried); });
    return carried;
  }

  LANES_INLINE static void relieve(Lanes& column, Lanes& carried) {
    const Lanes above = column >> limb_bits;
    column = (column & limb_mask) + carried;
    carried = above;
  }

  Lanes sum[width] = {};
};

}  // namespace
}  // namespace pkbench::batch
