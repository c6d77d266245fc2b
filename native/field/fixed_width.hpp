// Carry chains and products on limbs of a width known at compile time.
#pragma once

#include <stdexcept>
#include <type_traits>

#include "field/limbs.hpp"

#if defined(__x86_64__)
#include <x86gprintrin.h>
#endif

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

// `carry` is 0 or 1, in and out. Only the intrinsics make GCC keep it in the flag.
inline Limb add_with_carry(Limb x, Limb y, unsigned char& carry) {
#if defined(__x86_64__)
  unsigned long long sum;
  carry = _addcarry_u64(carry, x, y, &sum);
#else
  const DoubleLimb sum = DoubleLimb{x} + y + carry;
  carry = sum >> 64;
#endif
  return sum;
}

inline Limb subtract_with_borrow(Limb x, Limb y, unsigned char& borrow) {
#if defined(__x86_64__)
  unsigned long long difference;
  borrow = _subborrow_u64(borrow, x, y, &difference);
#else
  const DoubleLimb difference = DoubleLimb{x} - y - borrow;
  borrow = difference >> 64 & 1;
#endif
  return difference;
}

// x += y, and returns the carry.
template <size_t N>
Limb add_to(Limbs<N>& x, const Limbs<N>& y) {
  unsigned char carry = 0;
#pragma GCC unroll 20
  for (size_t i = 0; i < N; ++i) x[i] = add_with_carry(x[i], y[i], carry);
  return carry;
}

// x -= y, and returns the borrow.
template <size_t N>
Limb subtract_from(Limbs<N>& x, const Limbs<N>& y) {
  unsigned char borrow = 0;
#pragma GCC unroll 20
  for (size_t i = 0; i < N; ++i) x[i] = subtract_with_borrow(x[i], y[i], borrow);
  return borrow;
}

// x += y if the condition is 1, without a branch that would be mispredicted half the time.
template <size_t N>
void add_if(Limb condition, Limbs<N>& x, Limbs<N> y) {
#pragma GCC unroll 20
  for (Limb& limb : y) {
    limb &= -condition;
    asm("" : "+r"(limb));  // Keeps the masking out of the carry chain, whose flag it would clobber.
  }
  add_to(x, y);
}

// x + carry * 2^(64 N), which is below 2p, modulo p.
template <size_t N>
Limbs<N> reduce_once(Limbs<N> x, Limb carry, const Limbs<N>& p) {
  const Limb borrow = subtract_from(x, p);
  add_if(borrow - carry, x, p);
  return x;
}

// The running sum of one column of a product.
class Column {
 public:
  void add_product(Limb x, Limb y) {
    const DoubleLimb product = DoubleLimb{x} * y;
    unsigned char carry = 0;
    low_ = add_with_carry(low_, product, carry);
    middle_ = add_with_carry(middle_, product >> 64, carry);
    high_ = add_with_carry(high_, 0, carry);
  }

  void add_twice(const Column& other) {
    for (int time = 0; time < 2; ++time) {
      unsigned char carry = 0;
      low_ = add_with_carry(low_, other.low_, carry);
      middle_ = add_with_carry(middle_, other.middle_, carry);
      high_ = add_with_carry(high_, other.high_, carry);
    }
  }

  Limb low() const { return low_; }

  // Returns this column's limb, and carries the rest into the next.
  Limb shift() {
    const Limb limb = low_;
    low_ = middle_;
    middle_ = high_;
    high_ = 0;
    return limb;
  }

 private:
  Limb low_ = 0, middle_ = 0, high_ = 0;
};

// The low K limbs of x * y, column by column (Comba): N * M limb products for all of them.
template <size_t K, size_t N, size_t M>
Limbs<K> schoolbook_product(const Limbs<N>& x, const Limbs<M>& y) {
  Limbs<K> product;
  Column column;
#pragma GCC unroll 20
  for (size_t k = 0; k < K; ++k) {
#pragma GCC unroll 20
    for (size_t i = 0; i < N; ++i) {
      if (i <= k && k - i < M) column.add_product(x[i], y[k - i]);
    }
    product[k] = column.shift();
  }
  return product;
}

// What fields of N limbs share, whatever their multiplier.
template <size_t N>
struct FixedWidthField {
  using Element = Limbs<N>;

  Element add(Element x, const Element& y) const {
    const Limb carry = add_to(x, y);
    return reduce_once(x, carry, p);
  }

  Element sub(Element x, const Element& y) const {
    const Limb borrow = subtract_from(x, y);
    add_if(borrow, x, p);
    return x;
  }

  Element p;
};

}  // namespace pkbench
