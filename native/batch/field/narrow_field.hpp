// A prime field in lanes whose multiplier takes 32 bits. See field.hpp for the operations. Include avx2.hpp first.
//
// Limbs are signed, in radix U = 2^limb_bits, and R = U^n. A number stands for value / R mod p, or for the value itself
// where the prime folds. T, the power of two nearest to p, is at most R / 32.
#pragma once

#include "batch/field/field.hpp"
#include "batch/field/narrow_primes.hpp"
#include "batch/field/narrow_reduction.hpp"
#include "batch/field/narrow_tables.hpp"

namespace pkbench::batch {
namespace {

template <class Prime>
class NarrowField {
  using Reduction = NarrowReduction<Prime>;
  using Carry = Reduction::Carry;
  static constexpr int n = Reduction::n, bits = Prime::limb_bits,
                       words = (bits * (n - 1) + Reduction::top_bits + 63) / 64;

 public:
  static constexpr int lanes = narrow_lanes, limbs = n, radix_bits = bits;
  static constexpr const char* reduction = Prime::name;

  // Limbs are at most 17/16 U in size, and the top one keeps the value within 3/2 T of zero. A column of two products
  // then stays below 2 (n - 1) (17/16 U)^2, which is at most 0.6 of 2^63, and reduction adds less than 2^55 to it.
  struct Factor {
    Lanes limb[n];
  };
  static constexpr Word factor_bound(int i) { return i < n - 1 ? 17 << (bits - 4) : 3 << (Reduction::top_bits - 1); }

  // Limb i of p, with every limb but the top one near U.
  static constexpr Word p_limb(int i) {
    return i < n - 1 ? Reduction::limb_mask + Prime::digits[i] + (i == 0) : Reduction::top_mask;
  }

  // An x for which 2 x - p is a factor, limb by limb. So x - y and x + y - p are factors, and p - x is an element.
  // Limbs are within about U / 32 of [0, U), and values in (-T / 4, 5 T / 4). Every result is one:
  // - Montgomery reduction of two products gives [0, p) give or take 2 (3/2 T)^2 / R < T / 7, with carried limbs.
  // - All else ends by taking away q p, which moves a carried limb by q times a digit. For a sum |q| <= 5, and digits
  //   are at most U / 256. After folding |q| < 2^12, and digits are below 2^10.
  struct Element : Factor {};
  struct Pair {
    Element x, y;
  };
  using Entry = PackedPair<Pair, n>;
  using Row = NarrowRow<Pair, n>;

  static bool suits(const Number& p) {
    Lanes limb[n];
    for (int i = 0; i < n; ++i) limb[i] = broadcast(p_limb(i));
    Reduction::carry(limb, limb);
    Number own{};
    for (int i = 0; i < n; ++i) put_limb<bits>(own.word, Number::words, i, limb[i][0]);
    return is_equal(p, own);
  }

  explicit NarrowField(const Number& p) {
    const Number r_squared = power_of_two(2 * bits * n, p);
    for (int i = 0; i < n; ++i) r_squared_.limb[i] = broadcast(limb_of<bits>(r_squared.word, Number::words, i));
  }

  [[gnu::noinline]] void load(Element& out, const Number* numbers) const {
    Lanes word[words] = {};
    LANES_UNROLL
    for (int i = 0; i < words * lanes; ++i) word[i / lanes][i % lanes] = numbers[i % lanes].word[i / lanes];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = limb_of<bits>(word, words, i);
    if constexpr (!Prime::folds) mul(out, out, r_squared_);
  }

  [[gnu::noinline]] static void store(Number* numbers, const Element& a) {
    static constexpr Factor one{{Lanes{} + 1}};
    Element value;
    if constexpr (!Prime::folds) mul(value, a, one);
    canonical(value, Prime::folds ? a : value);
    Lanes word[words] = {};
    LANES_UNROLL
    for (int i = 0; i < n; ++i) put_limb<bits>(word, words, i, value.limb[i]);
    for (int lane = 0; lane < lanes; ++lane) {
      LANES_UNROLL
      for (int i = 0; i < Number::words; ++i) numbers[lane].word[i] = i < words ? word[i][lane] : 0;
    }
  }

  static void mul(Element& out, const Factor& a, const Factor& b) { mul_sub(out, a, b); }
  static void sqr(Element& out, const Factor& a) { sqr_sub(out, a); }

  template <std::same_as<Element>... Terms>
  [[gnu::noinline]] static void mul_sub(Element& out, const Factor& a, const Factor& b, const Terms&... terms) {
    evaluate(out, Product(a, b), Nothing{}, terms...);
  }

  template <std::same_as<Element>... Terms>
  [[gnu::noinline]] static void sqr_sub(Element& out, const Factor& a, const Terms&... terms) {
    evaluate(out, Square(a), Nothing{}, terms...);
  }

  [[gnu::noinline]] static void mul_sub_mul(Element& out, const Factor& a, const Factor& b, const Factor& c,
                                            const Factor& d) {
    evaluate(out, Product(a, b), Product(c, d));
  }

  [[gnu::noinline]] static void mul_sub_sqr(Element& out, const Factor& a, const Factor& b, const Factor& c) {
    evaluate(out, Product(a, b), Square(c));
  }

  static void mul_small(Element& out, const Factor& a, const Element& factor, Word small_factor) {
    if constexpr (Prime::folds) {
      Lanes t[n];
      LANES_UNROLL
      for (int i = 0; i < n; ++i) t[i] = signed_product(broadcast(small_factor), a.limb[i]);
      Reduction::fold_high_half(t, n - 1);
      reduce(out, t);
    } else {
      mul(out, a, factor);
    }
  }

  // Taking p away centres the limbs on zero, as those of a difference are.
  LANES_INLINE static void add(Factor& out, const Element& a, const Element& b) {
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = a.limb[i] + b.limb[i] - p_limb(i);
  }

  LANES_INLINE static void sub(Factor& out, const Element& a, const Element& b) {
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = a.limb[i] - b.limb[i];
  }

  template <std::same_as<Element>... Terms>
  [[gnu::noinline]] static void add(Element& out, const Element& a, const Terms&... terms) {
    Lanes t[n];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = (a.limb[i] + ... + terms.limb[i]);
    reduce(out, t);
  }

  template <std::same_as<Element>... Terms>
  [[gnu::noinline]] static void sub(Element& out, const Element& a, const Terms&... terms) {
    Lanes t[n];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = (a.limb[i] - ... - terms.limb[i]);
    reduce(out, t);
  }

  // (3 a, plus p if that is odd) U / 2, without its lowest limb, which is zero.
  [[gnu::noinline]] static void three_halves(Element& out, const Element& a) {
    Lanes t[n + 1] = {};
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = signed_product(broadcast(3 << (bits - 1)), a.limb[i]);
    Reduction::add_multiple(t, t[0] & Reduction::limb_mask, 0);
    Carry carry;
    carry.limb_of(t[0]);
    reduce(out, t + 1, carry);
  }

  [[gnu::noinline]] static void negate_where(Mask mask, Element& a) {
    const Lanes where = where_set(mask);
    LANES_UNROLL
    for (int i = 0; i < n; ++i) a.limb[i] = (a.limb[i] ^ where) + (where & (p_limb(i) + 1));
    assert_bounds(a);
  }

  template <class Value>
  LANES_INLINE static void select(Value& out, Mask mask, const Value& set, const Value& clear) {
    const Lanes where = where_set(mask);
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = choose(where, set.limb[i], clear.limb[i]);
  }

  [[gnu::noinline]] static Mask is_zero(const Factor& a) {
    Element value;
    Lanes t[n], any{};
    for (int i = 0; i < n; ++i) t[i] = a.limb[i];
    reduce(value, t);
    canonical(value, value);
    for (const Lanes& limb : value.limb) any |= limb;
    return sign_bits(where_equal(any, 0));
  }

  [[gnu::noinline]] static void exchange(Element& out, const Element& a, int distance) {
    for (int i = 0; i < n; ++i) {
      const Lanes limb = a.limb[i];
      for (int lane = 0; lane < lanes; ++lane) out.limb[i][lane] = limb[lane ^ distance];
    }
  }

  static Mask bit_of(const std::uint8_t* bytes, int bit) { return sign_bits(widen_bytes(bytes) << (63 - bit)); }

  template <int count>
  static void scan(Pair& out, const Entry* entries, const std::uint8_t* digits) {
    Entry::template scan<count>(out, entries, digits);
    assert_bounds(out.x);
    assert_bounds(out.y);
  }

 private:
  LANES_INLINE static void assert_bounds(const Factor& a) {
    for (int i = 0; i < n; ++i) assert_at_most(a.limb[i] + factor_bound(i), broadcast(2 * factor_bound(i)));
  }

  LANES_INLINE static void assert_bounds(const Element& a) {
    for (int i = 0; i < n; ++i)
      assert_at_most(2 * a.limb[i] - p_limb(i) + factor_bound(i), broadcast(2 * factor_bound(i)));
  }

  LANES_INLINE static void reduce(Element& out, Lanes* t, Carry carry = {}) {
    Reduction::reduce(out.limb, t, carry);
    assert_bounds(out);
  }

  // The terms of a product, a row at a time. Row i has the last term of column i from below, and of column i + n - 1
  // from above.
  struct Product {
    LANES_INLINE Product(const Factor& x, const Factor& y)
        : a(with_short_offsets(x.limb)), b(with_short_offsets(y.limb)) {
      assert_bounds(x);
      assert_bounds(y);
    }
    template <int sign>
    LANES_INLINE void add_row(Lanes* t, int i) const {
      const Lanes factor = a[i];
      LANES_UNROLL
      for (int j = 0; j < n; ++j) accumulate<sign>(t[i + j], signed_product(factor, b + j));
    }
    const Lanes *a, *b;
  };

  struct Square {
    LANES_INLINE explicit Square(const Factor& x) : a(with_short_offsets(x.limb)) { assert_bounds(x); }
    template <int sign>
    LANES_INLINE void add_row(Lanes* t, int i) const {
      const Lanes factor = a[i], twice = factor + factor;
      accumulate<sign>(t[2 * i], signed_product(factor, factor));
      LANES_UNROLL
      for (int j = i + 1; j < n; ++j) accumulate<sign>(t[i + j], signed_product(twice, a + j));
    }
    const Lanes* a;
  };

  struct Nothing {
    template <int sign>
    LANES_INLINE void add_row(Lanes*, int) const {}
  };

  template <int sign>
  LANES_INLINE static void accumulate(Lanes& sum, Lanes term) {
    sum = in_order(sign > 0 ? sum + term : sum - term);
  }

  // out = plus - minus - terms. Each row completes a column, which is reduced at once, so about n sums are ever live.
  template <class... Terms>
  LANES_INLINE static void evaluate(Element& out, const auto& plus, const auto& minus, const Terms&... terms) {
    Lanes t[2 * n] = {};
    Carry carry;
    LANES_UNROLL
    for (int step = 0; step < n; ++step) {
      const int i = Prime::folds ? n - 1 - step : step;
      plus.template add_row<1>(t, i);
      minus.template add_row<-1>(t, i);
      if (!Prime::folds) {
        Reduction::add_multiple(t + i, carry.limb_of(t[i]), 1);
      } else if (i > 0) {
        Reduction::fold(t, i + n - 1);
      } else {
        Reduction::fold_high_half(t, n - 1);
      }
    }
    Lanes* const rest = Prime::folds ? t : t + n;
    LANES_UNROLL
    for (int i = 0; i < n; ++i) rest[i] = (rest[i] - ... - terms.limb[i]);
    if (Prime::folds || sizeof...(terms) > 0) {
      reduce(out, rest, carry);
    } else {
      Reduction::carry(out.limb, rest, carry);
      assert_bounds(out);
    }
  }

  // The residue in [0, p), which is a, a + p or a - p.
  [[gnu::noinline]] static void canonical(Element& out, const Element& a) {
    Lanes same[n], other[n];
    Reduction::carry(same, a.limb);
    const Lanes negative = where_negative(same[n - 1]);
    LANES_UNROLL
    for (int i = 0; i < n; ++i) other[i] = same[i] + choose(negative, broadcast(p_limb(i)), broadcast(-p_limb(i)));
    Reduction::carry(other, other);
    const Lanes in_range = where_negative(other[n - 1]);
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = choose(in_range, same[i], other[i]);
  }

  Factor r_squared_;
};

}  // namespace
}  // namespace pkbench::batch
