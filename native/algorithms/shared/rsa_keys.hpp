// RSA keys as requests and events have them: n, e, d, p and q. Engines get RsaKey::parts().
#pragma once

#include "algorithms/benchmark.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench {

Key seeded_rsa_key(const Trial& trial, uint64_t seed);
Key to_key(const RsaKey& key);

// Both throw BadRequest unless it is a valid key; the second also unless it has the case's size.
RsaKey to_rsa_key(const Key& key);
RsaKey to_rsa_key(const Key& key, const Case& chosen);
// Just n and e, checked likewise.
Key public_rsa_parts(const Key& key, const Case& chosen);

}  // namespace pkbench
