#pragma once

#include <memory>

#include "batch/support/number.hpp"

namespace pkbench::batch {

// ECDSA's arithmetic modulo the order n, on up to max_batch items with one inversion for all. It is a twentieth of a
// signature, so it stays on words. Every number is below n, and no branch or address depends on one.
struct EcdsaScalars {
  virtual ~EcdsaScalars() = default;

  // Reduces modulo n a number that is below 2 n and fits n's words.
  virtual void reduce(Number& x) const = 0;
  // s = (z + r d) / k, for k that are not zero.
  virtual void sign(Number* s, const Number* z, const Number* r, const Number* k, const Number& d,
                    size_t count) const = 0;
  // (z, r) becomes (z / s, r / s), for s that are not zero.
  virtual void divide(Number* z, Number* r, const Number* s, size_t count) const = 0;
};

// The arithmetic modulo an order of up to 576 bits.
std::unique_ptr<EcdsaScalars> make_ecdsa_scalars(const Number& n);

}  // namespace pkbench::batch
