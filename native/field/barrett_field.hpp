// Fields that hold x as it is, form the whole product, and then reduce it.
#pragma once

#include "field/field.hpp"
#include "field/fixed_width.hpp"

namespace pkbench {

// Barrett's reduction (Handbook of Applied Cryptography, 14.42), with reciprocal = 2^(128 N) / p. The quotient is at
// most two too small. Out of line, so that every multiplier runs the very same code.
template <size_t N>
[[gnu::noinline, gnu::flatten]] Limbs<N> barrett_reduce(const Limbs<2 * N>& product, const Limbs<N>& p,
                                                        const Limbs<N + 1>& reciprocal) {
  const auto scaled = schoolbook_product<2 * N + 2>(resized<N + 1, N - 1>(product), reciprocal);
  auto remainder = resized<N + 1>(product);
  subtract_from(remainder, schoolbook_product<N + 1>(resized<N + 1, N + 1>(scaled), p));
  for (auto less = remainder; !subtract_from(less, resized<N + 1>(p));) remainder = less;
  return resized<N>(remainder);
}

// multiplier(x, y) gives the 2 N limbs of x * y. The modulus's top limb is not zero.
template <size_t N, class Multiplier>
class BarrettField : public FixedWidthField<N> {
 public:
  using Element = Limbs<N>;
  using FixedWidthField<N>::p;

  BarrettField(const mpz_class& modulus, Multiplier multiplier)
      : FixedWidthField<N>{to_limbs<N>(modulus)},
        reciprocal_(to_limbs<N + 1>((mpz_class(1) << (128 * N)) / modulus)),
        multiplier_(multiplier) {}

  [[gnu::noinline, gnu::flatten]] Element mul(const Element& x, const Element& y) const {
    return barrett_reduce(multiplier_(x, y), p, reciprocal_);
  }
  Element sqr(const Element& x) const { return mul(x, x); }

  Element invert_vartime(const Element& x) const {
    Element inverse;
    invert_limbs_vartime(inverse, x, p);
    return inverse;
  }

  Element one() const { return {1}; }
  Element load(Bytes in) const { return load_limbs<N>(in); }
  void store(const Element& x, MutableBytes out) const { store_limbs(x, out); }

 private:
  Limbs<N + 1> reciprocal_;
  Multiplier multiplier_;
};

template <size_t N>
struct Schoolbook {
  Limbs<2 * N> operator()(const Limbs<N>& x, const Limbs<N>& y) const { return schoolbook_product<2 * N>(x, y); }
};

}  // namespace pkbench
