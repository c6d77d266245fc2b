#pragma once

#include "field/field.hpp"
#include "field/fixed_width.hpp"

namespace pkbench {

// Holds x as x R mod p, with R = 2^(64 N), so that reducing a product needs no division (Montgomery, 1985).
template <size_t N>
class MontgomeryField : public FixedWidthField<N> {
 public:
  using Element = Limbs<N>;
  using FixedWidthField<N>::p;

  explicit MontgomeryField(const mpz_class& modulus)
      : FixedWidthField<N>{to_limbs<N>(modulus)},
        minus_p_inverse_(-inverse_mod(modulus, mpz_class(1) << 64).get_ui()),
        r_(power_of_r(1, modulus)),
        r2_(power_of_r(2, modulus)),
        r3_(power_of_r(3, modulus)) {}

  // x y / R: 2 N^2 + N limb products.
  [[gnu::noinline, gnu::flatten]] Element mul(const Element& x, const Element& y) const {
    return reduce([&](size_t k, Column& column) {
#pragma GCC unroll 20
      for (size_t i = 0; i < N; ++i) {
        if (i <= k && k - i < N) column.add_product(x[i], y[k - i]);
      }
    });
  }

  // Takes each product of two different limbs once, which saves N (N - 1) / 2 of them.
  [[gnu::noinline, gnu::flatten]] Element sqr(const Element& x) const {
    if constexpr (N < 4) return mul(x, x);
    return reduce([&](size_t k, Column& column) {
      Column crossed;
#pragma GCC unroll 20
      for (size_t i = 0; i < N; ++i) {
        if (2 * i < k && k - i < N) crossed.add_product(x[i], x[k - i]);
      }
      if (k > 0 && k < 2 * N - 2) column.add_twice(crossed);
      if (k % 2 == 0) column.add_product(x[k / 2], x[k / 2]);
    });
  }

  Element invert_vartime(const Element& x) const {
    Element inverse;
    invert_limbs_vartime(inverse, x, p);
    return mul(inverse, r3_);
  }

  Element one() const { return r_; }
  Element load(Bytes in) const { return mul(load_limbs<N>(in), r2_); }
  void store(const Element& x, MutableBytes out) const { store_limbs(mul(x, {1}), out); }

 private:
  // A product over R, by finely integrated product scanning (Koc, Acar and Kaliski, 1996).
  // add_column(k, column) adds the product's terms of weight 2^(64 k).
  template <class AddColumn>
  Element reduce(AddColumn add_column) const {
    Element quotient, result;
    Column column;
#pragma GCC unroll 20
    for (size_t k = 0; k < 2 * N; ++k) {
      add_column(k, column);
#pragma GCC unroll 20
      for (size_t i = 0; i < N; ++i) {
        if (i < k && k - i < N) column.add_product(quotient[i], p[k - i]);
      }
      if (k < N) {
        quotient[k] = column.low() * minus_p_inverse_;
        column.add_product(quotient[k], p[0]);
        column.shift();
      } else {
        result[k - N] = column.shift();
      }
    }
    return reduce_once(result, column.low(), p);
  }

  static Element power_of_r(size_t exponent, const mpz_class& modulus) {
    return to_limbs<N>((mpz_class(1) << (64 * N * exponent)) % modulus);
  }

  Limb minus_p_inverse_;
  Element r_, r2_, r3_;
};

}  // namespace pkbench
