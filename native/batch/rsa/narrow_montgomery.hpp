// Montgomery reduction of a long product in narrow lanes. Two things set it apart from the usual one.
//
// A column's multiplier usually takes a product, which the next column has to wait for. Here all columns but the last
// use w, the multiple of p that is -1 mod 2^29, whose multiplier is the column's own low limb. The result is then below
// t / R + 2 p.
//
// Eighteen multipliers add to eighteen columns through a Toeplitz matrix of w's limbs. That is four tiles, but three
// will do (Winograd, "Arithmetic complexity of computations", 1980), since differences of the tiles are known ahead:
//   [B A] [m0]   [B (m0 + m1) + (A - B) m1]
//   [C B] [m1] = [B (m0 + m1) + (C - B) m0]
#pragma once

#include "batch/rsa/kernel.hpp"
#include "batch/rsa/narrow_columns.hpp"

namespace pkbench::batch {
namespace {

class NarrowMontgomery {
  static constexpr int half = Columns::width, bits = Columns::limb_bits;
  static constexpr Word mask = Columns::limb_mask;

 public:
  static constexpr int block = 2 * half, max_limbs = max_lane_rsa_bits / bits + block;

  // Puts three more numbers after p: w, with zero for its lowest limb of -1, and the two kinds of difference.
  static void prepare(Lanes* p, Word inverse, int n) {
    Lanes* const w = p + n;
    Lanes carried = broadcast(1);
    for (int i = 0; i <= n; ++i) {
      if (i < n) carried += unsigned_product(p[i], broadcast(inverse & mask));
      w[i] = carried & mask;
      carried >>= bits;
    }
    for (int i = half; i < n; ++i) {
      w[n + i] = w[i - half] - w[i];
      w[2 * n + i] = w[i] - w[i - half];
    }
  }

  // The multipliers take the place of t's low half.
  [[gnu::noinline]] static void reduce(Lanes* out, Lanes* t, const Lanes* p, Word inverse, long n) {
    relieve_middle(t, n);
    const Lanes* const w = p + n;
    Lanes pair_sums[max_limbs / 2], shared[half], carried{}, last_multiplier{};

    for (long column = 0; column < n; column += block) {
      Lanes *const m = t + column, *const sums = pair_sums + column / 2;
      const Matrices earlier = Matrices{t, pair_sums, w + column, column, n, shared}.start(m);
      Columns columns;
      const auto take_multiplier = [&](int j) INLINE_LAMBDA {
        carried = columns.sum[j] >> bits;
        if (j + 1 < half) columns.add(j + 1, carried);
        return columns.sum[j] & mask;
      };
      // Each multiplier waits for the one before. The products between the two halves fill those waits: a column that
      // is done gives its register to the one nine places up.
      columns.load(m);
      earlier.add_to<0>(columns);
      columns.add(0, carried);
      repeat<half>([&](auto j) INLINE_LAMBDA {
        const Lanes multiplier = m[j] = take_multiplier(j);
        columns.sum[j] = m[half + j];
        columns.add_row<-j, j + 1>(multiplier, w);
        columns.add_row<-j, 0, j + 1>(multiplier, w + half);
      });
      earlier.add_to<1>(columns);
      columns.add(0, carried);
      repeat<half>([&](auto j) INLINE_LAMBDA {
        if (j + 1 == half && column + block == n) {
          last_multiplier = unsigned_product(columns.sum[j], broadcast(inverse)) & mask;
          columns.add(j, unsigned_product(last_multiplier, *p));
        }
        const Lanes below = m[j];
        columns.add_row<-j, j + 1>(below, w + half);
        const Lanes multiplier = m[half + j] = take_multiplier(j);
        sums[j] = multiplier + below;
        columns.add_row<-j, j + 1>(multiplier, w);
      });
    }

    for (long column = 0; column < n; column += block) {
      const long next = column + block;
      const Matrices later =
          Matrices{t + next, pair_sums + next / 2, w + n - block, n - next, n, shared}.start(t + n + column);
      repeat<2>([&](auto side) INLINE_LAMBDA {
        const long first = column + side * half;
        Columns columns;
        columns.load(t + n + first);
        later.add_to<side>(columns);
        if (side == 0) columns.add_tile(t + first + half, w + n - half);
        columns.add_row<0>(last_multiplier, p + first + 1);
        columns.add_tile<-half, 1>(t + first, w + n);
        repeat<half>([&](auto j) INLINE_LAMBDA {
          columns.add(j, carried);
          out[first + j] = columns.sum[j] & mask;
          carried = columns.sum[j] >> bits;
        });
      });
    }
  }

 private:
  // What some blocks of multipliers add to a block of columns.
  struct Matrices {
    // Works out the part that both halves share. Any blocks that would not leave room for one more go into t at once.
    LANES_INLINE Matrices start(Lanes* t) const {
      Matrices rest = *this;
      for (; rest.count >= most; rest.count -= most, rest.m += most, rest.pair_sums += most / 2, rest.w -= most) {
        add_most(t, rest.m, rest.pair_sums, rest.w, n);
      }
      rest.find_shared();
      return rest;
    }

    LANES_INLINE void find_shared() const {
      if (count == 0) return;
      Columns columns;
      for (long i = 0; i < count; i += block) columns.add_signed_tile(pair_sums + i / 2, w - i);
      columns.store(shared);
    }

    template <int side>
    LANES_INLINE void add_to(Columns& columns) const {
      if (count == 0) return;
      repeat<half>([&](auto j) INLINE_LAMBDA { columns.sum[j] += shared[j]; });
      const Lanes *other_half = m + (1 - side) * half, *differences = w + (1 + side) * n + side * half;
      long i = 0;
      do columns.add_signed_tile(other_half + i, differences - i);
      while ((i += block) < count);
    }

    const Lanes *m, *pair_sums;
    const Lanes* w;  // Where the first multiplier meets the first column.
    long count, n;
    Lanes* shared;
  };

  static constexpr int most = Columns::capacity / block * block;

  [[gnu::noinline]] static void add_most(Lanes* t, const Lanes* m, const Lanes* pair_sums, const Lanes* w, long n) {
    Lanes shared[half];
    const Matrices matrices{m, pair_sums, w, most, n, shared};
    matrices.find_shared();
    repeat<2>([&](auto side) INLINE_LAMBDA {
      Columns columns;
      columns.load(t + side * half);
      matrices.add_to<side>(columns);
      t[(side + 1) * half] += columns.relieve();
      columns.store(t + side * half);
    });
  }

  // The outer 31 columns at each end hold both a product's terms and the reduction's. The others need room.
  LANES_INLINE static void relieve_middle(Lanes* t, long n) {
    constexpr int outer = Columns::capacity / 2;
    if (n <= outer) return;
    Lanes carried{};
    for (Lanes* column = t + outer; column < t + 2 * n - outer; column += 2) {
      Columns::relieve(column[0], carried);
      Columns::relieve(column[1], carried);
    }
    t[2 * n - outer] += carried;
  }
};

}  // namespace
}  // namespace pkbench::batch
