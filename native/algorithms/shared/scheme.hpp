#pragma once

#include <optional>

#include "algorithms/benchmark.hpp"
#include "curve/curve.hpp"

namespace pkbench {

enum class KeyNeeded { none, public_key, secret_key };

// An operation of docs/plugins.md: the key that it takes, and the size of an item in each of its arrays.
struct Shape {
  static constexpr size_t kAnySize = SIZE_MAX;

  KeyNeeded key;
  std::vector<size_t> inputs, outputs;
};

// A signature or key-exchange algorithm at one size: all that running it needs to know.
struct Scheme {
  size_t public_key_bytes;
  std::map<std::string, Shape> operations;
  // What an engine gets of a given key. Throws BadRequest if that is malformed.
  std::function<Key(const Key& given, KeyNeeded needed)> key_parts;
  Settings settings{};
  // A secret on a Weierstrass curve is a number below this. Any other seed is just bytes.
  std::optional<mpz_class> order{};
};

// A scheme with `keypair_from_seed`, and keys of the parts `secret` and `public`. Some secrets hold all that signing or
// decapsulating needs, and known answers then give no public part.
Scheme key_pair_scheme(size_t seed_bytes, size_t secret_bytes, size_t public_bytes, bool secret_suffices = false);
// Such a scheme on a Weierstrass curve, with SEC 1's uncompressed points.
Scheme key_pair_scheme(const Curve& curve);

// The working key of such a scheme, from the first implementation that can make it.
Key seeded_key_pair(const Trial& trial, const Scheme& scheme, uint64_t seed);

template <Scheme (*scheme_of)(const Case&)>
Key seeded_key_pair(const Trial& trial, uint64_t seed) {
  return seeded_key_pair(trial, scheme_of(trial.chosen), seed);
}

}  // namespace pkbench
