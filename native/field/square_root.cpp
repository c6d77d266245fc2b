#include "field/square_root.hpp"

namespace pkbench {
namespace {

int legendre(const mpz_class& value, const mpz_class& p) { return mpz_legendre(value.get_mpz_t(), p.get_mpz_t()); }

// Atkin's method for p = 5 mod 8: one exponentiation.
mpz_class atkin_root(const mpz_class& square, const mpz_class& p) {
  const mpz_class v = power_mod(2 * square, p >> 3, p);
  const mpz_class root_of_minus_one = 2 * square * v * v % p;
  return mod(square * v * (root_of_minus_one - 1), p);
}

// Cipolla's method: (t + w)^((p + 1) / 2), where w^2 = t^2 - square has no root modulo p. Tonelli and Shanks's takes
// time quadratic in the power of two that divides p - 1, which is 2^96 on P-224.
mpz_class cipolla_root(const mpz_class& square, const mpz_class& p) {
  mpz_class t = 1;
  while (legendre(t * t - square, p) != -1) ++t;
  const mpz_class w_squared = mod(t * t - square, p), exponent = (p + 1) / 2;
  mpz_class u = 1, v = 0, next_u;  // u + v w
  for (size_t bit = bit_length(exponent); bit-- > 0;) {
    next_u = (u * u + v * v * w_squared) % p;
    v = 2 * u * v % p;
    u.swap(next_u);
    if (!mpz_tstbit(exponent.get_mpz_t(), bit)) continue;
    next_u = (u * t + v * w_squared) % p;
    v = (u + v * t) % p;
    u.swap(next_u);
  }
  return u;
}

mpz_class any_root(const mpz_class& square, const mpz_class& p) {
  if (p % 4 == 3) return power_mod(square, (p + 1) / 4, p);
  return p % 8 == 5 ? atkin_root(square, p) : cipolla_root(square, p);
}

}  // namespace

std::optional<mpz_class> even_square_root(const mpz_class& value, const mpz_class& p) {
  if (value == 0) return value;
  if (legendre(value, p) != 1) return std::nullopt;
  const mpz_class root = any_root(value, p);
  return root % 2 == 0 ? root : p - root;
}

}  // namespace pkbench
