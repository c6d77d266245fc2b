#pragma once

#include "support/integers.hpp"
#include "support/key.hpp"

namespace pkbench {

struct RsaKey {
  // Throws BadRequest unless the numbers fit together. Either prime may be the larger.
  RsaKey(mpz_class n, mpz_class e, mpz_class d, mpz_class p, mpz_class q);
  // Takes on trust what parts() gave, or just n and e.
  explicit RsaKey(const Key& parts);

  Key parts() const;
  size_t bits() const { return bit_length(n); }
  size_t bytes() const { return byte_length(n); }
  // d modulo (p - 1)(q - 1), which the d of a key from elsewhere may exceed.
  mpz_class reduced_d() const { return d % ((p - 1) * (q - 1)); }

  // The number below n with these residues modulo p and q, by Garner's formula.
  mpz_class combine(const mpz_class& mod_p, const mpz_class& mod_q) const;

  mpz_class n, e, d, p, q;
  mpz_class dp, dq, q_inverse;  // d mod (p - 1), d mod (q - 1) and 1/q mod p.
};

// The key of these primes with e = 65537. Throws BadRequest if the primes make no key.
RsaKey rsa_key_from(const mpz_class& p, const mpz_class& q);

// A key of exactly `bits` bits with e = 65537, a function of the seed.
RsaKey generate_rsa_key(size_t bits, uint64_t seed);

}  // namespace pkbench
