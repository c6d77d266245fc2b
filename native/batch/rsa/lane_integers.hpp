// Wide Montgomery arithmetic in eight lanes; see modulus.hpp. Include ifma.hpp or plain.hpp first.
//
// Numbers are whole blocks of ten limbs, which fits 512 bits and its multiples. A product of two blocks needs twenty
// sums and ten factors, nearly all of the 32 registers, and longer products are loops over that one piece of code.
// R is at least four times the modulus, so values stay below twice the modulus without any subtraction.
#pragma once

#include "batch/support/scratch.hpp"
#include "batch/vector/limbs.hpp"

namespace pkbench::batch {
namespace {

struct LaneIntegers {
  using Limb = Vector<1>;
  static constexpr int lanes = Limb::lanes, radix_bits = limb_bits, block = 10, prepared_numbers = 0;
  static constexpr char name[] = "blocks of 10 x 52 bits";

  static int limbs_for(int bits) { return (bits + 2 + block * limb_bits - 1) / (block * limb_bits) * block; }

  // Up to 1024 bits, reading a table of 32 entries costs more than the products that it saves.
  static int window(int n) { return n <= 2 * block ? 4 : 5; }

  // `count` big-endian numbers, back to back; the lanes past them repeat the last.
  static void load(Limb* out, int n, const std::uint8_t* bytes, std::size_t size, std::size_t count) {
    const int word_count = static_cast<int>((size + 7) / 8);
    const Scratch<Word> words(word_count), rows(n * lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      if (lane < count) read_words(words, word_count, bytes + lane * size, size);
      for (int i = 0; i < n; ++i) rows[i * lanes + lane] = limb_of<limb_bits>(+words, word_count, i);
    }
    for (int i = 0; i < n; ++i) out[i] = Limb::load(rows + i * lanes);
  }

  static void store(std::uint8_t* bytes, std::size_t size, std::size_t count, const Limb* x, int n) {
    const int word_count = static_cast<int>((size + 7) / 8);
    const Scratch<Word> words(word_count), rows(n * lanes);
    for (int i = 0; i < n; ++i) x[i].store(rows + i * lanes);
    for (std::size_t lane = 0; lane < count; ++lane) {
      for (int i = 0; i < word_count; ++i) words[i] = 0;
      for (int i = 0; i < n; ++i) put_limb<limb_bits>(+words, word_count, i, rows[i * lanes + lane]);
      write_words(bytes + lane * size, size, words);
    }
  }

  // t[0..2n) = a b, without carries: 2 n^2 multiply-adds.
  [[gnu::noinline]] static void multiply(Limb* __restrict t, const Limb* a, const Limb* b, int n) {
    Limb sums[2 * block];
    clear<2 * block>(sums);
    for (int column = 0; column < 2 * n; column += block) {
      for (int i = first_block(column, n); i <= column && i < n; i += block) {
        add_product<block>(sums, a + i, b + column - i);
      }
      LANES_UNROLL
      for (int j = 0; j < block; ++j) t[column + j] = sums[j];
      shift_down(sums);
    }
  }

  // t[0..2n) = a^2, without carries: n (n + 1) multiply-adds.
  [[gnu::noinline]] static void square(Limb* __restrict t, const Limb* a, int n) {
    clear<block>(t);
    for (int column = 0; column + block < 2 * n; column += block) {
      Limb sums[2 * block];
      clear<2 * block>(sums);
      int i = first_block(column, n);
      for (; 2 * i < column; i += block) add_product<block>(sums, a + i, a + column - i);
      if (2 * i == column) {
        double_and_add_square<block>(sums, a + i);
      } else {
        LANES_UNROLL
        for (Limb& sum : sums) sum = sum + sum;
      }
      LANES_UNROLL
      for (int j = 0; j < block; ++j) t[column + j] = t[column + j] + sums[j], t[column + block + j] = sums[block + j];
    }
  }

  // out = t / R mod p, in 2 n^2 multiply-adds. The multipliers of p take the place of t's low half.
  [[gnu::noinline]] static void reduce(Limb* __restrict out, Limb* __restrict t, const Limb* p, Word inverse, int n) {
    Limb sums[2 * block];
    clear<2 * block>(sums);
    for (int column = 0; column < 2 * n; column += block) {
      LANES_UNROLL
      for (int j = 0; j < block; ++j) sums[j] = sums[j] + t[column + j];
      for (int i = first_block(column, n); i < column && i < n; i += block) {
        add_product<block>(sums, t + i, p + column - i);
      }
      if (column < n) {
        cancel_block(t + column, sums, p, inverse);
      } else {
        LANES_UNROLL
        for (int j = 0; j < block; ++j) {
          out[column - n + j] = sums[j] & limb_mask;
          sums[j + 1] = sums[j + 1] + (sums[j] >> limb_bits);
        }
      }
      shift_down(sums);
    }
  }

  // x -= y, plus p where that is negative.
  static void subtract_mod(Limb* x, const Limb* y, const Limb* p, int n) {
    const Mask negative = add_each(x, n, [&](int i) { return Limb::zero() - y[i]; }).equals(~Word{0});
    add_each(x, n, [&](int i) { return Limb::select(negative, p[i], Limb::zero()); });
  }

  // t[0..2n) += a[0..n), with all carries.
  static void add_to_product(Limb* t, const Limb* a, int n) {
    add_each(t, 2 * n, [&](int i) { return i < n ? a[i] : Limb::zero(); });
  }

  [[gnu::noinline]] static void scan(Limb* __restrict out, const Limb* table, int entries, Word index, int n) {
    for (int first = 0; first < n; first += block) {
      Limb found[block];
      clear<block>(found);
      for (int entry = 0; entry < entries; ++entry) {
        const Mask wanted = Limb::broadcast(index).equals(entry);
        LANES_UNROLL
        for (int j = 0; j < block; ++j) found[j] = Limb::select(wanted, table[entry * n + first + j], found[j]);
      }
      LANES_UNROLL
      for (int j = 0; j < block; ++j) out[first + j] = found[j];
    }
  }

 private:
  // The lowest block of one factor that has a partner in the other for this column.
  static int first_block(int column, int n) { return column < n ? 0 : column - n + block; }

  LANES_INLINE static void shift_down(Limb* sums) {
    LANES_UNROLL
    for (int j = 0; j < block; ++j) sums[j] = sums[block + j], sums[block + j] = Limb::zero();
  }

  // Adds the multiples of p's lowest block that clear the low ten sums. Each multiplier waits for the one before, so
  // that path is kept short: a sum about to be cleared just rounds up into its carry, without waiting for the product.
  LANES_INLINE static void cancel_block(Limb* multipliers, Limb* sums, const Limb* p, Word inverse) {
    LANES_UNROLL
    for (int j = 0; j < block; ++j) {
      const Limb m = Limb::zero().plus_low(sums[j], Limb::broadcast(inverse));
      const Limb carried = ((sums[j] + Limb::broadcast(limb_mask)) >> limb_bits).plus_high(m, p[0]);
      add_row(sums + j + 1, p + 1, block - 1, m);
      sums[j + 1] = sums[j + 1] + carried;
      multipliers[j] = m;
    }
  }

  // x[i] += term(i), with carries; returns the last carry.
  template <class Term>
  static Limb add_each(Limb* x, int n, Term term) {
    Limb carried = Limb::zero();
    for (int i = 0; i < n; ++i) {
      const Limb sum = x[i] + term(i) + carried;
      x[i] = sum & limb_mask;
      carried = sum >> limb_bits;
    }
    return carried;
  }
};

}  // namespace
}  // namespace pkbench::batch
