// RSA keys as requests and events have them: n, e, d, p and q. Engines get RsaKey::parts().
#pragma once

#include "algorithms/benchmark.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench {

Key seeded_rsa_key(const Trial& trial, uint64_t seed);
Key to_key(const RsaKey& key);

// Reads a key. Throws BadRequest unless it is valid and, given a case, has the case's size.
RsaKey to_rsa_key(const Key& key);
RsaKey to_rsa_key(const Key& key, const Case& chosen);
// A key's n and e. Throws BadRequest unless they make a public key of the case's size.
Key public_rsa_parts(const Key& key, const Case& chosen);

}  // namespace pkbench
