#include "algorithms/ecdh/workload.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_ecdh() {
  Algorithm algorithm{.title = "ECDH",
                      .help = "Makes key pairs, and derives a shared secret with each. On Curve25519 it is X25519.",
                      .family = "key-exchange",
                      .phases = {"keypair", "derive"}};
  add_curve_axis(algorithm, {"Curve25519", "P-256", "P-384", "P-521"});
  add_operation_axes(algorithm);
  algorithm.required_operations = algorithm.phases;
  algorithm.library_costs = {{{}, 18000, 1.3}, {{is("curve", {"P-256", "Curve25519"})}, 0.11}};
  return algorithm;
}

}  // namespace

Benchmark ecdh_benchmark() { return {"ecdh", declare_ecdh, seeded_key_pair<ecdh_scheme>, ecdh_workload, ecdh_scheme}; }

}  // namespace pkbench
