#include "algorithms/shared/signatures.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_ecdsa() {
  Algorithm algorithm{
      .title = "ECDSA",
      .help = "Signs messages and verifies the signatures, with the hash that TLS pairs with the curve."};
  add_curve_axis(algorithm, {"P-256", "secp256k1", "P-384", "P-521"});
  declare_as_signature(algorithm);
  algorithm.library_costs = {{{}, 18000, 1.3}, {{is("curve", {"P-256"})}, 0.13}, {{is("curve", {"secp256k1"})}, 0.5}};
  return algorithm;
}

Scheme ecdsa_scheme(const Case& chosen) {
  const Curve& curve = curve_named(chosen.text("curve"));
  Scheme scheme = key_pair_scheme(curve);
  const size_t scalar = curve.scalar_bytes();
  add_signature_operations(scheme, 2 * scalar);
  scheme.operations["sign_with_nonce"] = {KeyNeeded::secret_key, {Shape::kAnySize, scalar}, {2 * scalar}};
  scheme.settings["hash"] = to_bytes("SHA-" + std::to_string(std::min<size_t>(curve.bits(), 512)));
  return scheme;
}

}  // namespace

Benchmark ecdsa_benchmark() {
  return {"ecdsa", declare_ecdsa, seeded_key_pair<ecdsa_scheme>, signature_workload<ecdsa_scheme>, ecdsa_scheme};
}

}  // namespace pkbench
