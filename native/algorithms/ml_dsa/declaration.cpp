#include "algorithms/shared/signatures.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_ml_dsa() {
  Algorithm algorithm{
      .title = "ML-DSA",
      .help = "The post-quantum signature of FIPS 204. Signing retries until it succeeds, so items take unequal time."};
  add_parameter_set_axis(algorithm, {{44, 2, 128}, {65, 3, 192}, {87, 5, 256}}, 65);
  declare_as_signature(algorithm);
  algorithm.library_costs = {{{}, 20000}, {{is("parameter_set", {44})}, 0.6}, {{is("parameter_set", {87})}, 1.3}};
  return algorithm;
}

Scheme ml_dsa_scheme(const Case& chosen) {
  // FIPS 204, table 2: the secret key, the public key and the signature.
  static const std::map<int64_t, std::array<size_t, 3>> kSizes = {
      {44, {2560, 1312, 2420}}, {65, {4032, 1952, 3309}}, {87, {4896, 2592, 4627}}};
  const auto [secret, public_key, signature] = kSizes.at(chosen.number("parameter_set"));
  Scheme scheme = key_pair_scheme(32, secret, public_key, true);
  add_signature_operations(scheme, signature);
  scheme.operations["sign_mu"] = {KeyNeeded::secret_key, {64, 32}, {signature}};
  scheme.operations["verify_mu"] = {KeyNeeded::public_key, {64, signature}, {1}};
  return scheme;
}

}  // namespace

Benchmark ml_dsa_benchmark() {
  return {"ml-dsa", declare_ml_dsa, seeded_key_pair<ml_dsa_scheme>, signature_workload<ml_dsa_scheme>, ml_dsa_scheme};
}

}  // namespace pkbench
