// A prime field in vector lanes, written once over the limb count. See field.hpp for the operations.
//
// With R = 2^(52 n) and T = R / 16, an element has limbs in [0, 2^52) and any value below 2.4 T. It stands for
// value / R mod p, or for the value itself where the prime folds. A product is then below 1.4 T, and a sum of up to
// three terms of each sign lies within 8 T of zero, so its top four bits pick the multiple of p that brings it back.
#pragma once

#include "batch/field/field.hpp"
#include "batch/field/lane_shapes.hpp"
#include "batch/vector/limbs.hpp"

namespace pkbench::batch {
namespace {

template <class Shape>
class LaneField : public StepByStep<LaneField<Shape>> {
  static constexpr int n = Shape::limbs;
  static constexpr int t_bits = limb_bits * n - 4, top_bits = limb_bits - 4;
  using V = Vector<(n <= 5 ? 2 : 1)>;  // Two wider products would not fit the 32 registers.

 public:
  static constexpr int lanes = V::lanes, limbs = n, radix_bits = limb_bits;
  static constexpr const char* reduction = Shape::name;

  struct Element {
    V limb[n];
  };
  struct Pair {
    Element x, y;
  };
  using Factor = Element;
  using Entry = Pair;
  // Limb i of all entries lies together, where a permute can pick from it.
  struct alignas(64) Row {
    static constexpr int window = 7;

    void set(int entry, const Pair& from, int lane) {
      Word values[lanes];
      for (int i = 0; i < n; ++i) {
        from.x.limb[i].store(values);
        x[i][entry] = values[lane];
        from.y.limb[i].store(values);
        y[i][entry] = values[lane];
      }
    }

    [[gnu::noinline]] void gather(Pair* out, const std::uint8_t* digits, std::size_t bundles) const {
      for (; bundles > 0; --bundles, ++out, digits += lanes) {
        const V index = V::load_bytes(digits);
        const Mask odd_quarter = bit_of(digits, 4), upper_half = bit_of(digits, 5);
        const auto pick = [&](const Word* entries) {
          const V lower = V::select(odd_quarter, V::look_up(entries + 16, index), V::look_up(entries, index));
          const V upper = V::select(odd_quarter, V::look_up(entries + 48, index), V::look_up(entries + 32, index));
          return V::select(upper_half, upper, lower);
        };
        for (int i = 0; i < n; ++i) out->x.limb[i] = pick(x[i]);
        for (int i = 0; i < n; ++i) out->y.limb[i] = pick(y[i]);
      }
    }

    Word x[n][64], y[n][64];
  };

  static bool suits(const Number& p) {
    Word digits[n];
    if (bit_size(p) > t_bits || !signed_digits(digits, p)) return false;
    return bit_size(power_of_two(t_bits, p)) <= (Shape::folds ? top_bits : t_bits - 4);
  }

  explicit LaneField(const Number& p) : p_inverse_(negated_inverse(p.word[0])) {
    signed_digits(digits_, p);
    split(p_, p);
    if constexpr (Shape::folds) {
      t_mod_p_ = power_of_two(t_bits, p).word[0];
      broadcast(r_power_, power_of_two(limb_bits * n, p));
    } else {
      broadcast(r_power_, power_of_two(2 * limb_bits * n, p));
    }
    // A sum of about q T gets 1 - q times the multiple of p just below T. Balanced digits make the middle ones zero
    // for a prime that folds.
    Word near_t[n];
    split(near_t, multiple_below_power_of_two(t_bits, p));
    for (int i = 0; i + 1 < n; ++i) {
      const Word round_up = (near_t[i] + limb_mask / 2) >> limb_bits;
      near_t[i] -= round_up << limb_bits;
      near_t[i + 1] += round_up;
    }
    for (int i = 0; i < n; ++i) {
      for (long q = -8; q < 8; ++q) corrections_[i][q & 15] = static_cast<Word>(1 - q) * near_t[i];
    }
  }

  [[gnu::noinline]] void load(Element& out, const Number* numbers) const {
    Word rows[n][lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      LANES_UNROLL
      for (int i = 0; i < n; ++i) rows[i][lane] = limb_of<limb_bits>(numbers[lane].word, Number::words, i);
    }
    for (int i = 0; i < n; ++i) out.limb[i] = V::load(rows[i]);
    if constexpr (!Shape::folds) mul(out, out, r_power_);
  }

  [[gnu::noinline]] void store(Number* numbers, const Element& a) const {
    Element value;
    canonical(value, a);
    Word rows[n][lanes];
    for (int i = 0; i < n; ++i) value.limb[i].store(rows[i]);
    for (int lane = 0; lane < lanes; ++lane) {
      Number number{};
      LANES_UNROLL
      for (int i = 0; i < n; ++i) put_limb<limb_bits>(number.word, Number::words, i, rows[i][lane]);
      numbers[lane] = number;
    }
  }

  [[gnu::noinline]] void mul(Element& out, const Element& a, const Element& b) const {
    V t[2 * n];
    clear<2 * n>(t);
    add_product<n>(t, a.limb, b.limb);
    reduce_product(out, t);
  }

  [[gnu::noinline]] void sqr(Element& out, const Element& a) const {
    V t[2 * n];
    clear<2 * n>(t);
    double_and_add_square<n>(t, a.limb);
    reduce_product(out, t);
  }

  void mul_small(Element& out, const Element& a, const Element& factor, Word small_factor) const {
    if constexpr (Shape::folds) {
      V t[n + 1];
      clear<n + 1>(t);
      add_row(t, a.limb, n, V::broadcast(small_factor));
      fold_top(out, t, t[n]);
    } else {
      mul(out, a, factor);
    }
  }

  template <class... Terms>
  [[gnu::noinline]] void add(Element& out, const Element& a, const Terms&... terms) const {
    V t[n];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = (a.limb[i] + ... + terms.limb[i]);
    reduce_sum(out, t);
  }

  template <class... Terms>
  [[gnu::noinline]] void sub(Element& out, const Element& a, const Terms&... terms) const {
    V t[n];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = (a.limb[i] - ... - terms.limb[i]);
    reduce_sum(out, t);
  }

  // a + (a or a + p, whichever is even) / 2.
  [[gnu::noinline]] void three_halves(Element& out, const Element& a) const {
    const Mask odd = (a.limb[0] & 1).equals(1);
    V t[n];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) {
      const V even = V::select(odd, a.limb[i] + V::broadcast(p_[i]), a.limb[i]);
      t[i] = a.limb[i] + (even >> 1);
      if (i > 0) t[i - 1] = t[i - 1] + ((even & 1) << (limb_bits - 1));
    }
    reduce_sum(out, t);
  }

  [[gnu::noinline]] void negate_where(Mask mask, Element& a) const {
    V t[n];
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = V::select(mask, V::zero() - a.limb[i], a.limb[i]);
    reduce_sum(a, t);
  }

  [[gnu::noinline]] static void select(Element& out, Mask mask, const Element& set, const Element& clear) {
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.limb[i] = V::select(mask, set.limb[i], clear.limb[i]);
  }

  [[gnu::noinline]] Mask is_zero(const Element& a) const {
    Element value;
    canonical(value, a);
    V sum = V::zero();
    for (const V& limb : value.limb) sum = sum + limb;
    return sum.equals(0);
  }

  [[gnu::noinline]] static void exchange(Element& out, const Element& a, int distance) {
    Word sources[lanes], limbs[16] = {};
    for (int lane = 0; lane < lanes; ++lane) sources[lane] = static_cast<Word>(lane ^ distance);
    for (int i = 0; i < n; ++i) {
      a.limb[i].store(limbs);
      out.limb[i] = V::look_up(limbs, V::load(sources));
    }
  }

  static Mask bit_of(const std::uint8_t* bytes, int bit) { return (V::load_bytes(bytes) >> bit & 1).equals(1); }

  template <int count>
  [[gnu::noinline]] static void scan(Pair& out, const Pair* entries, const std::uint8_t* digits) {
    const V index = V::load_bytes(digits) & (count - 1);
    V x[n], y[n];
    clear<n>(x);
    clear<n>(y);
    for (int entry = 0; entry < count; ++entry) {
      const Mask wanted = index.equals(entry);
      LANES_UNROLL
      for (int i = 0; i < n; ++i) {
        x[i] = V::select(wanted, entries[entry].x.limb[i], x[i]);
        y[i] = V::select(wanted, entries[entry].y.limb[i], y[i]);
      }
    }
    LANES_UNROLL
    for (int i = 0; i < n; ++i) out.x.limb[i] = x[i], out.y.limb[i] = y[i];
  }

 private:
  static void split(Word* limbs, const Number& x) {
    for (int i = 0; i < n; ++i) limbs[i] = limb_of<limb_bits>(x.word, Number::words, i);
  }

  static void broadcast(Element& out, const Number& x) {
    for (int i = 0; i < n; ++i) out.limb[i] = V::broadcast(limb_of<limb_bits>(x.word, Number::words, i));
  }

  // The magnitudes of p's digits under the shape's signs; false if p has another shape.
  static bool signed_digits(Word* digits, const Number& p) {
    split(digits, p);
    Word carried = 0;
    for (int i = 0; i < n; ++i) {
      const char sign = Shape::signs[i];
      const bool negative = sign == '-' || sign == 'u';
      const Word digit = digits[i] + carried;
      digits[i] = (negative ? -digit : digit) & limb_mask;
      carried = (negative ? digit + digits[i] : digit) >> limb_bits;
      if ((sign == '0' && digits[i] != 0) || (sign == 'u' && digits[i] != 1)) return false;
    }
    return carried == 0;
  }

  LANES_INLINE void reduce_product(Element& out, V* t) const {
    if constexpr (Shape::folds) {
      fold(out, t);
    } else {
      divide_by_r(out, t);
    }
  }

  // Montgomery reduction of t[0..2n): the result is below t / R + p.
  LANES_INLINE void divide_by_r(Element& out, V* t) const {
    LANES_UNROLL
    for (int i = 0; i < n; ++i) {
      const V m = Shape::signs[0] == 'u' ? t[i] : V::zero().plus_low(t[i], V::broadcast(p_inverse_));
      LANES_UNROLL
      for (int j = 0; j < n; ++j) {
        const V digit = V::broadcast(digits_[j]);
        if (Shape::signs[j] == '+') {
          t[i + j] = t[i + j].plus_low(m, digit);
          t[i + j + 1] = t[i + j + 1].plus_high(m, digit);
        } else if (Shape::signs[j] == '-') {
          t[i + j] = t[i + j] - V::zero().plus_low(m, digit);
          t[i + j + 1] = t[i + j + 1] - V::zero().plus_high(m, digit);
        }
      }
      t[i + 1] = t[i + 1] + (t[i] >> limb_bits);
    }
    carry<n>(out.limb, t + n);
  }

  LANES_INLINE void fold(Element& out, V* t) const {
    V high[n];
    carry<n>(high, t + n);
    t[n] = V::zero();
    add_row(t, high, n, V::broadcast(16 * t_mod_p_));
    fold_top(out, t, t[n]);
  }

  // Reduces t[0..n) + overflow R, for an overflow below 2^47.
  LANES_INLINE void fold_top(Element& out, V* t, const V& overflow) const {
    const V excess = (t[n - 1] >> top_bits) + (overflow << 4);
    t[n - 1] = t[n - 1] & (limb_mask >> 4);
    add_row(t, &excess, 1, V::broadcast(t_mod_p_));
    carry<n>(out.limb, t);
  }

  LANES_INLINE void reduce_sum(Element& out, V* t) const {
    const V q = t[n - 1] >> top_bits;
    LANES_UNROLL
    for (int i = 0; i < n; ++i) {
      if (!Shape::folds || i == 0 || i == n - 1) t[i] = t[i] + V::look_up(corrections_[i], q);
    }
    carry<n>(out.limb, t);
  }

  // The residue in [0, p). Dividing anything below R by R gives at most p.
  [[gnu::noinline]] void canonical(Element& out, const Element& a) const {
    if constexpr (Shape::folds) mul(out, a, r_power_);
    V t[2 * n];
    clear<2 * n>(t);
    LANES_UNROLL
    for (int i = 0; i < n; ++i) t[i] = Shape::folds ? out.limb[i] : a.limb[i];
    divide_by_r(out, t);
    Mask is_p = ~Mask{0};
    for (int i = 0; i < n; ++i) is_p &= out.limb[i].equals(p_[i]);
    for (V& limb : out.limb) limb = V::select(is_p, V::zero(), limb);
  }

  Element r_power_;  // R mod p where the prime folds, else R^2 mod p.
  alignas(64) Word corrections_[n][16];
  Word p_[n], digits_[n], p_inverse_, t_mod_p_ = 0;
};

}  // namespace
}  // namespace pkbench::batch
