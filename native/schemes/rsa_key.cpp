#include "schemes/rsa_key.hpp"

#include "support/errors.hpp"
#include "support/seeded.hpp"

namespace pkbench {
namespace {

constexpr unsigned long kPublicExponent = 65537;
constexpr std::pair<const char*, mpz_class RsaKey::*> kParts[] = {
    {"n", &RsaKey::n}, {"e", &RsaKey::e},   {"d", &RsaKey::d},   {"p", &RsaKey::p},
    {"q", &RsaKey::q}, {"dp", &RsaKey::dp}, {"dq", &RsaKey::dq}, {"q_inverse", &RsaKey::q_inverse}};

// The first usable prime after a seeded start. Its top two bits are set, so a product of two loses no bit.
mpz_class seeded_prime(Seeded& seeded, uint64_t index, size_t bits) {
  mpz_class prime = seeded.bits("prime", index, bits) | (mpz_class(3) << (bits - 2));
  do {
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
  } while (prime % kPublicExponent == 1);
  return prime;
}

}  // namespace

RsaKey::RsaKey(mpz_class modulus, mpz_class public_exponent, mpz_class private_exponent, mpz_class first_prime,
               mpz_class second_prime)
    : n(modulus), e(public_exponent), d(private_exponent), p(first_prime), q(second_prime) {
  if (p < 3 || q < 3 || p * q != n || n % 2 == 0 || gcd(p, q) != 1) {
    throw BadRequest("key: n must be the product of two different odd primes p and q");
  }
  if (e < 3 || e >= n || d >= n) throw BadRequest("key: e must be at least 3, and e and d below n");
  if (e * d % lcm(p - 1, q - 1) != 1) throw BadRequest("key: e times d must be 1 modulo p - 1 and q - 1");
  dp = d % (p - 1);
  dq = d % (q - 1);
  q_inverse = inverse_mod(q, p);
}

// The kernels set up both halves of any key, so a public one has the smallest in their place.
RsaKey::RsaKey(const Key& parts) : d(1), p(3), q(3), dp(1), dq(1), q_inverse(1) {
  for (const auto& [name, member] : kParts) {
    if (parts.contains(name)) this->*member = to_integer(parts.at(name));
  }
}

Key RsaKey::parts() const {
  Key parts;
  for (const auto& [name, member] : kParts) parts[name] = shortest_bytes(this->*member);
  return parts;
}

mpz_class RsaKey::combine(const mpz_class& mod_p, const mpz_class& mod_q) const {
  return mod_q + q * mod((mod_p - mod_q) * q_inverse, p);
}

RsaKey rsa_key_from(const mpz_class& p, const mpz_class& q) {
  const mpz_class d = p < 3 || q < 3 ? mpz_class(0) : inverse_mod(kPublicExponent, lcm(p - 1, q - 1));
  return RsaKey(p * q, kPublicExponent, d, p, q);
}

RsaKey generate_rsa_key(size_t bits, uint64_t seed) {
  Seeded seeded(seed);
  const mpz_class p = seeded_prime(seeded, 0, bits - bits / 2), q = seeded_prime(seeded, 1, bits / 2);
  return rsa_key_from(p, q);
}

}  // namespace pkbench
