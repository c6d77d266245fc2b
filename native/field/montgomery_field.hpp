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
    return reduce([&](Column& column, int k) { add_product_terms<N>(column, k, x.data(), y.data()); });
  }

  [[gnu::noinline, gnu::flatten]] Element sqr(const Element& x) const {
    if constexpr (N < 4) return mul(x, x);
    return reduce([&](Column& column, int k) { add_square_terms<N>(column, k, x.data()); });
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
  // Each column of the product is reduced as soon as it is formed.
  template <class AddTerms>
  Element reduce(AddTerms add_terms) const {
    Element result;
    montgomery_reduce<N>(result.data(), p.data(), minus_p_inverse_, add_terms);
    return result;
  }

  static Element power_of_r(size_t exponent, const mpz_class& modulus) {
    return to_limbs<N>((mpz_class(1) << (64 * N * exponent)) % modulus);
  }

  Word minus_p_inverse_;
  Element r_, r2_, r3_;
};

}  // namespace pkbench
