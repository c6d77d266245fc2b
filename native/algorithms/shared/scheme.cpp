#include "algorithms/shared/scheme.hpp"

#include "support/seeded.hpp"

namespace pkbench {

Scheme key_pair_scheme(size_t seed_bytes, size_t secret_bytes, size_t public_bytes, bool secret_suffices) {
  const auto key_parts = [=](const Key& given, KeyNeeded needed) {
    Key parts;
    const auto take = [&](const std::string& name, size_t size) {
      parts[name] = key_part(given, name.c_str());
      if (parts[name].size() != size)
        throw BadRequest("key: " + name + " must have " + std::to_string(size) + " bytes");
    };
    if (needed == KeyNeeded::secret_key) take("secret", secret_bytes);
    if (needed == KeyNeeded::public_key || !secret_suffices || given.contains("public")) take("public", public_bytes);
    return parts;
  };
  return {
      public_bytes, {{"keypair_from_seed", {KeyNeeded::none, {seed_bytes}, {secret_bytes, public_bytes}}}}, key_parts};
}

Scheme key_pair_scheme(const Curve& curve) {
  Scheme scheme = key_pair_scheme(curve.scalar_bytes(), curve.scalar_bytes(), 1 + curve.point_bytes());
  scheme.order = curve.n;
  return scheme;
}

Key seeded_key_pair(const Trial& trial, const Scheme& scheme, uint64_t seed) {
  const Shape& shape = scheme.operations.at("keypair_from_seed");
  Buffer drawn(shape.inputs[0]), secret(shape.outputs[0]), public_key(shape.outputs[1]);
  if (scheme.order) {
    write_integer(Seeded(seed).positive_below("secret", 0, *scheme.order), drawn);
  } else {
    Seeded(seed).fill("secret", 0, drawn);
  }
  for (const std::string& name : trial.registry.names()) {
    const Implementation& maker = trial.registry.named(name);
    if (!can_run(maker, trial.algorithm, trial.chosen)) continue;
    const Offer& offer = maker.offers.at(trial.algorithm.name);
    if (!maker.library.empty() && !offer.lists("keypair_from_seed")) continue;
    offer.make({trial.chosen, trial.team, scheme.settings})
        ->run("keypair_from_seed", {1, {drawn}, {secret, public_key}});
    return {{"secret", secret}, {"public", public_key}};
  }
  throw Unsupported("no implementation here has keypair_from_seed, which makes the key of " + trial.algorithm.name);
}

}  // namespace pkbench
