// field/words.hpp on values: limbs of a width known at compile time.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "field/limbs.hpp"

namespace pkbench {

// Calls make(std::integral_constant<size_t, N>) with the N limbs that `bits` need, among the widths of our curves.
template <class Make>
auto with_limb_count(size_t bits, Make make) {
  const size_t limbs = (bits + 63) / 64;
  if (limbs == 1) return make(std::integral_constant<size_t, 1>());
  if (limbs == 2) return make(std::integral_constant<size_t, 2>());
  if (limbs == 3) return make(std::integral_constant<size_t, 3>());
  if (limbs == 4) return make(std::integral_constant<size_t, 4>());
  if (limbs == 6) return make(std::integral_constant<size_t, 6>());
  if (limbs == 8) return make(std::integral_constant<size_t, 8>());
  if (limbs == 9) return make(std::integral_constant<size_t, 9>());
  throw std::logic_error("no field of this width is compiled in");
}

// x += y, and returns the carry.
template <size_t N>
Word add_to(Limbs<N>& x, const Limbs<N>& y) {
  return add_words<N>(x.data(), x.data(), y.data());
}

// x -= y, and returns the borrow.
template <size_t N>
Word subtract_from(Limbs<N>& x, const Limbs<N>& y) {
  return subtract_words<N>(x.data(), x.data(), y.data());
}

// The low K limbs of x * y: N * M limb products for all of them.
template <size_t K, size_t N, size_t M>
Limbs<K> schoolbook_product(const Limbs<N>& x, const Limbs<M>& y) {
  Limbs<K> product;
  multiply_words<N, M, K>(product.data(), x.data(), y.data());
  return product;
}

// What fields of N limbs share, whatever their multiplier.
template <size_t N>
struct FixedWidthField {
  using Element = Limbs<N>;

  Element add(Element x, const Element& y) const {
    add_modulo<N>(x.data(), x.data(), y.data(), p.data());
    return x;
  }

  Element sub(Element x, const Element& y) const {
    subtract_modulo<N>(x.data(), x.data(), y.data(), p.data());
    return x;
  }

  Element p;
};

}  // namespace pkbench
