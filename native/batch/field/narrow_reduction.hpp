// From the columns of a product or a sum back to limbs, for one of narrow_primes.hpp. narrow_field.hpp has the bounds.
#pragma once

#include "batch/vector/narrow.hpp"

namespace pkbench::batch {
namespace {

template <class Prime>
struct NarrowReduction {
  static constexpr int n = sizeof Prime::digits / sizeof(int), bits = Prime::limb_bits;
  static constexpr int top_bits = __builtin_ctz(Prime::digits[n - 1]);
  static constexpr Word limb_mask = (Word{1} << bits) - 1, top_mask = (Word{1} << top_bits) - 1;

  // Carries through signed columns, lowest first. AVX2 has no signed shift of 64 bits, so each column is raised by
  // 2^63, and the next one takes back what that adds to the carry.
  class Carry {
   public:
    LANES_INLINE Lanes limb_of(Lanes column) {
      const Lanes raised = in_order(column + (offset - carried_offset)) + carried_;
      carried_ = raised >> bits;
      return raised & limb_mask;
    }
    LANES_INLINE Lanes top_of(Lanes column) const { return column - carried_offset + carried_; }

   private:
    static constexpr Word offset = Word{1} << 63, carried_offset = offset >> bits;
    Lanes carried_ = broadcast(carried_offset);
  };

  // Leaves all limbs but the top one in [0, 2^bits).
  LANES_INLINE static void carry(Lanes* out, const Lanes* t, Carry carry = {}) {
    LANES_UNROLL
    for (int i = 0; i < n - 1; ++i) out[i] = carry.limb_of(t[i]);
    out[n - 1] = carry.top_of(t[n - 1]);
  }

  // Carries, then takes away q p, where q is what the top limb has above the prime's length.
  LANES_INLINE static void reduce(Lanes* out, Lanes* t, Carry carried = {}) {
    carry(t, t, carried);
    const Lanes q = t[n - 1] >> top_bits;
    LANES_UNROLL
    for (int i = 0; i < n - 1; ++i)
      out[i] = Prime::digits[i] ? t[i] + signed_product(q, constant(-Prime::digits[i])) : t[i];
    out[n - 1] = t[n - 1] & top_mask;
  }

  // t[first..n) += those digits of m p, for m in [0, 2^bits).
  LANES_INLINE static void add_multiple(Lanes* t, Lanes m, int first) {
    LANES_UNROLL
    for (int i = first; i < n; ++i) {
      const int digit = Prime::digits[i];
      if (digit > 0) t[i] = in_order(t[i] + m * Word(digit));
      if (digit < 0) t[i] = in_order(t[i] - m * Word(-digit));
    }
  }

  // Moves column k, of weight 2^(bits n) or more, down by n places. It is too long to multiply, so its halves go apart.
  LANES_INLINE static void fold(Lanes* t, int k) {
    LANES_UNROLL
    for (int i = 0; i < 2; ++i) {
      if (wrapped(i)) t[k - n + i] = in_order(t[k - n + i] + unsigned_product(t[k], constant(wrapped(i))));
    }
    fold_high_half(t, k);
  }

  LANES_INLINE static void fold_high_half(Lanes* t, int k) {
    const Lanes high = t[k] >> 32;
    LANES_UNROLL
    for (int i = 0; i < 2; ++i) {
      Lanes& to = t[k - n + i + 1];
      if (wrapped(i)) to = in_order(to + signed_product(high, constant(wrapped(i) << (32 - bits))));
    }
    t[k] &= low_half;
  }

 private:
  LANES_INLINE static Lanes constant(long x) { return broadcast(static_cast<Word>(x)); }

  // Digit i of 2^(bits n) mod p.
  static constexpr long wrapped(int i) { return long{-Prime::digits[i]} << (bits - top_bits); }
};

}  // namespace
}  // namespace pkbench::batch
