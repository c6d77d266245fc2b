#include "algorithms/benchmark.hpp"

namespace pkbench {

// Each is defined in its algorithm's folder.
Benchmark ec_elgamal_benchmark();
Benchmark rsa_benchmark();
Benchmark ec_multiply_benchmark();
Benchmark ecdsa_benchmark();
Benchmark ed25519_benchmark();
Benchmark rsa_pss_benchmark();
Benchmark ml_dsa_benchmark();
Benchmark ecdh_benchmark();
Benchmark ml_kem_benchmark();

const std::vector<Benchmark>& benchmarks() {
  static const std::vector<Benchmark> all = {ec_elgamal_benchmark(), rsa_benchmark(),     ec_multiply_benchmark(),
                                             ecdsa_benchmark(),      ed25519_benchmark(), rsa_pss_benchmark(),
                                             ml_dsa_benchmark(),     ecdh_benchmark(),    ml_kem_benchmark()};
  return all;
}

Algorithm Benchmark::algorithm(const std::vector<const Implementation*>& implementations) const {
  Algorithm declared = declare();
  declared.name = name;
  return with_implementations(declared, implementations);
}

}  // namespace pkbench
