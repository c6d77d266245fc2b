// Arithmetic modulo an odd prime. The modulus is data, so a new curve of an existing width instantiates nothing.
#pragma once

#include <concepts>
#include <memory>

#include "field/limbs.hpp"
#include "support/integers.hpp"

namespace pkbench {

// Each value has one representation, so elements compare with ==, and Element{} is zero.
// load() takes a value below p and store() gives one, big-endian in as many bytes as p has.
template <class F>
concept Field = requires(const F& field, typename F::Element x, Bytes in, MutableBytes out) {
  { field.add(x, x) } -> std::same_as<typename F::Element>;
  field.sub(x, x);
  field.mul(x, x);
  field.sqr(x);
  field.invert_vartime(x);
  field.one();
  field.load(in);
  field.store(x, out);
};

// A field of any width and multiplier, chosen at run time, so that code over it compiles once.
// The limbs above the modulus's are zero.
struct AnyField {
  using Element = Limbs<kMaxLimbs>;

  virtual ~AnyField() = default;
  virtual Element add(const Element& x, const Element& y) const = 0;
  virtual Element sub(const Element& x, const Element& y) const = 0;
  virtual Element mul(const Element& x, const Element& y) const = 0;
  virtual Element sqr(const Element& x) const = 0;
  virtual Element invert_vartime(const Element& x) const = 0;
  virtual Element one() const = 0;
  virtual Element load(Bytes in) const = 0;
  virtual void store(const Element& x, MutableBytes out) const = 0;
};

// GMP multiplies, then divides by p.
std::unique_ptr<AnyField> gmp_field(const mpz_class& p);

// result = 1/x mod p, by GMP's extended Euclid, without allocating. All three have the same length.
void invert_limbs_vartime(std::span<Word> result, std::span<const Word> x, std::span<const Word> p);

template <size_t N>
Limbs<N> to_limbs(const mpz_class& value) {
  return load_limbs<N>(to_bytes(value, 8 * N));
}

}  // namespace pkbench
