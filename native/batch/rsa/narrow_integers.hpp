// Wide Montgomery arithmetic in lanes whose multiplier takes 32 bits; see modulus.hpp. Include avx2.hpp first.
//
// Numbers are whole blocks of eighteen limbs below 2^29, which fits 512 bits and its multiples. R is at least sixteen
// times the modulus, so values stay below three times the modulus without any subtraction.
#pragma once

#include "batch/rsa/narrow_montgomery.hpp"
#include "batch/support/scratch.hpp"

namespace pkbench::batch {
namespace {

struct NarrowIntegers : NarrowMontgomery {
  using Limb = Lanes;
  static constexpr int lanes = narrow_lanes, radix_bits = Columns::limb_bits, prepared_numbers = 3;
  static constexpr char name[] = "blocks of 18 x 29 bits";

  static int limbs_for(int bits) { return (bits + 4 + block * radix_bits - 1) / (block * radix_bits) * block; }
  static int window(int n) { return n <= block ? 4 : 5; }

  // `count` big-endian numbers, back to back; the lanes past them repeat the last.
  static void load(Limb* out, int n, const std::uint8_t* bytes, std::size_t size, std::size_t count) {
    const int word_count = static_cast<int>((size + 7) / 8);
    const Scratch<Word> number(word_count);
    const Scratch<Lanes> words(word_count);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (lane < count) read_words(number, word_count, bytes + lane * size, size);
      for (int i = 0; i < word_count; ++i) words[i][lane] = number[i];
    }
    for (int i = 0; i < n; ++i) out[i] = limb_of<radix_bits>(+words, word_count, i);
  }

  static void store(std::uint8_t* bytes, std::size_t size, std::size_t count, const Limb* x, int n) {
    const int word_count = static_cast<int>((size + 7) / 8);
    const Scratch<Word> number(word_count);
    const Scratch<Lanes> words(word_count);
    for (int i = 0; i < word_count; ++i) words[i] = Lanes{};
    for (int i = 0; i < n; ++i) put_limb<radix_bits>(+words, word_count, i, x[i]);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (int i = 0; i < word_count; ++i) number[i] = words[i][lane];
      write_words(bytes + lane * size, size, number);
    }
  }

  // t[0..2n) = a b, without carries: n^2 products.
  [[gnu::noinline]] static void multiply(Limb* t, const Limb* a, const Limb* b, long n) {
    Lanes carried{};
    for (long first = 0; first < n; first += width, t += width) {
      Columns columns{{carried}};
      carried = add_tiles<5>(columns, a, a + first, b + first);
      columns.add_tile<0>(a + first, b);
      columns.store(t);
    }
    for (const Lanes* first = a; first != a + n; first += width, t += width) {
      Columns columns{{carried}};
      columns.add_tile<-width, 0>(first, b + n);
      carried = add_tiles<5>(columns, first + width, a + n, b + n - width);
      columns.store(t);
    }
  }

  // t[0..2n) = a^2, without carries: n (n + 1) / 2 products.
  [[gnu::noinline]] static void square(Limb* t, const Limb* a, long n) {
    Lanes twice[max_limbs], carried{};
    for (long middle = 0; middle < n; middle += width) {
      repeat<width>([&](auto i) INLINE_LAMBDA { twice[middle + i] = a[middle + i] + a[middle + i]; });
      repeat<2>([&](auto side) INLINE_LAMBDA {
        const long first = 2 * middle + side * width;
        Columns columns{{carried}};
        long i = first - n;
        if (i >= 0 && i < middle) columns.add_tile<-width, 0>(twice + i, a + n);
        i = i < 0 ? 0 : i + width;
        carried = add_tiles<2>(columns, twice + i, twice + middle, a + first - i);
        if (side == 0 || middle + width < n) {
          add_diagonal<side * width, block>(columns, twice + middle, a + middle);
        } else {
          add_diagonal<width, width>(columns, twice + middle, a + middle);
        }
        columns.store(t + first);
      });
    }
  }

  // x -= y, plus p where that is negative.
  static void subtract_mod(Limb* x, const Limb* y, const Limb* p, int n) {
    const Lanes negative = add_each(x, n, broadcast(1), [&](int i) { return y[i] ^ limb_mask; }) - 1;
    add_each(x, n, Lanes{}, [&](int i) { return p[i] & negative; });
  }

  // t[0..2n) += a[0..n), with all carries.
  static void add_to_product(Limb* t, const Limb* a, int n) {
    add_each(t, 2 * n, Lanes{}, [&](int i) { return i < n ? a[i] : Lanes{}; });
  }

  // Two entries share each lane, which halves a scan and keeps the table in the first cache.
  static void pack(Limb* table, int entries, int n) {
    for (int i = 0; i < entries / 2 * n; ++i) table[i] |= table[entries / 2 * n + i] << 32;
  }

  [[gnu::noinline]] static void scan(Limb* __restrict out, const Limb* table, int entries, Word index, int n) {
    const Lanes in_high_half = where_equal(broadcast(index & entries / 2), entries / 2);
    for (int first = 0; first < n; first += width) {
      Lanes found[width] = {}, distance = broadcast(index & (entries / 2 - 1));
      for (const Lanes* entry = table + first; entry < table + entries / 2 * n; entry += n, distance -= 1) {
        const Lanes wanted = where_equal(distance, 0);
        LANES_UNROLL
        for (int j = 0; j < width; ++j) found[j] |= entry[j] & wanted;
      }
      LANES_UNROLL
      for (int j = 0; j < width; ++j) out[first + j] = choose(in_high_half, found[j] >> 32, found[j] & low_half);
    }
  }

 private:
  static constexpr int width = Columns::width;
  static constexpr Word limb_mask = Columns::limb_mask;

  // Whole tiles of v[..end) and w. After the most that fit, the columns are relieved; returns what they then carry.
  template <int most>
  LANES_INLINE static Lanes add_tiles(Columns& columns, const Lanes* v, const Lanes* end, const Lanes* w) {
    Lanes carried{};
    for (int room = most; v < end; v += width, w -= width, --room) {
      if (room == 0) [[unlikely]]
        carried += columns.relieve(), room = most;
      columns.add_tile(v, w);
    }
    return carried;
  }

  // The terms a[i] a[k] of a square in the columns from `first`, for i <= k, i below nine and k below `end`.
  template <int first, int end>
  LANES_INLINE static void add_diagonal(Columns& columns, const Lanes* twice, const Lanes* a) {
    repeat<width>([&](auto i) INLINE_LAMBDA {
      constexpr int own = 2 * i - first;
      if constexpr (own >= 0 && own < width) columns.add_row<-i, own, own + 1>(a[i], a + first);
      columns.add_row<-i, own + 1, end - first + i>(twice[i], a + first);
    });
  }

  // x[i] += term(i), with carries; returns the last carry.
  template <class Term>
  static Lanes add_each(Limb* x, int n, Lanes carried, Term term) {
    for (int i = 0; i < n; ++i) {
      carried += x[i] + term(i);
      x[i] = carried & limb_mask;
      carried >>= radix_bits;
    }
    return carried;
  }
};

}  // namespace
}  // namespace pkbench::batch
