// The named curves, as data, and how their points travel.
#pragma once

#include <string>
#include <string_view>

#include "support/integers.hpp"

namespace pkbench {

// y^2 = x^3 + A x^2 + a x + b modulo p. A Weierstrass curve has A = 0. A Montgomery curve has a = 1 and b = 0;
// its B is 1 on all that we name, so no formula carries it.
//
// On the wire a point is x then y, each big-endian in field_bytes(). Infinity is all 0xff, which is no coordinate.
struct Curve {
  std::string name;
  mpz_class p, A, a, b;
  mpz_class gx, gy;
  mpz_class n, h;  // The generator's prime order, and the cofactor.

  bool is_montgomery() const { return A != 0; }
  size_t bits() const { return bit_length(p); }
  size_t field_bytes() const { return byte_length(p); }
  size_t point_bytes() const { return 2 * field_bytes(); }
  // One more than field_bytes() on toy-64 and secp160r1.
  size_t scalar_bytes() const { return byte_length(n); }

  Buffer point(const mpz_class& x, const mpz_class& y) const;
  Buffer generator() const { return point(gx, gy); }
  mpz_class y_squared(const mpz_class& x) const { return mod(((x + A) * x + a) * x + b, p); }
};

// Every curve, by size; of two of one size, the usual one comes first.
const std::vector<Curve>& named_curves();
const Curve& curve_named(std::string_view name);

bool is_infinity(Bytes point);
void write_infinity(MutableBytes point);

// What every implementation throws for a point that is not on its curve.
[[noreturn]] void throw_off_curve();

}  // namespace pkbench
