#include "algorithms/shared/signatures.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_ed25519() {
  Algorithm algorithm{.title = "Ed25519", .help = "Signs messages and verifies the signatures, as RFC 8032 lays down."};
  algorithm.security_levels = {{128, {}, std::map<std::string, Value>()}};
  declare_as_signature(algorithm);
  algorithm.library_costs = {{{}, 3000}};
  return algorithm;
}

Scheme ed25519_scheme(const Case&) {
  Scheme scheme = key_pair_scheme(32, 32, 32);
  add_signature_operations(scheme, 64);
  return scheme;
}

}  // namespace

Benchmark ed25519_benchmark() {
  return {"ed25519", declare_ed25519, seeded_key_pair<ed25519_scheme>,
          signature_workload<ed25519_scheme, Signing::deterministic>, ed25519_scheme};
}

}  // namespace pkbench
