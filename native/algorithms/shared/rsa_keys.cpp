#include "algorithms/shared/rsa_keys.hpp"

namespace pkbench {

Key seeded_rsa_key(const Trial& trial, uint64_t seed) {
  return to_key(generate_rsa_key(trial.chosen.number("key_bits"), seed));
}

Key to_key(const RsaKey& key) {
  Key parts = key.parts();
  for (const char* derived : {"dp", "dq", "q_inverse"}) parts.erase(derived);
  return parts;
}

RsaKey to_rsa_key(const Key& key) {
  const auto number = [&](const char* name) { return to_integer(key_part(key, name)); };
  RsaKey rsa(number("n"), number("e"), number("d"), number("p"), number("q"));
  // Not in the constructor, which timed key generation calls too.
  if (!mpz_probab_prime_p(rsa.p.get_mpz_t(), 1) || !mpz_probab_prime_p(rsa.q.get_mpz_t(), 1)) {
    throw BadRequest("key: p and q must be prime");
  }
  return rsa;
}

RsaKey to_rsa_key(const Key& key, const Case& chosen) {
  RsaKey rsa = to_rsa_key(key);
  if (int64_t(rsa.bits()) != chosen.number("key_bits")) throw BadRequest("key: n must have key_bits bits");
  return rsa;
}

Key public_rsa_parts(const Key& key, const Case& chosen) {
  const mpz_class n = to_integer(key_part(key, "n")), e = to_integer(key_part(key, "e"));
  if (int64_t(bit_length(n)) != chosen.number("key_bits")) throw BadRequest("key: n must have key_bits bits");
  if (n % 2 == 0 || e % 2 == 0 || e < 3 || e >= n)
    throw BadRequest("key: n and e must be odd, and e from 3 to below n");
  return {{"n", shortest_bytes(n)}, {"e", shortest_bytes(e)}};
}

}  // namespace pkbench
