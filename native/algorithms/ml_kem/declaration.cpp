#include "algorithms/ml_kem/workload.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_ml_kem() {
  Algorithm algorithm{
      .title = "ML-KEM",
      .help = "The post-quantum key exchange of FIPS 203: makes key pairs, encapsulates secrets and recovers them.",
      .family = "key-exchange",
      .phases = {"keypair", "encapsulate", "decapsulate"}};
  add_parameter_set_axis(algorithm, {{512, 1, 128}, {768, 3, 192}, {1024, 5, 256}}, 768);
  add_operation_axes(algorithm);
  algorithm.required_operations = algorithm.phases;
  algorithm.library_costs = {{{}, 3500}, {{is("parameter_set", {512})}, 0.7}, {{is("parameter_set", {1024})}, 1.5}};
  return algorithm;
}

}  // namespace

Benchmark ml_kem_benchmark() {
  return {"ml-kem", declare_ml_kem, seeded_key_pair<ml_kem_scheme>, ml_kem_workload, ml_kem_scheme};
}

}  // namespace pkbench
