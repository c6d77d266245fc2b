#include "workloads/workload.hpp"

#include "support/errors.hpp"

namespace pkbench {

mpz_class key_part(const Key& key, const std::string& name) {
  if (!key.contains(name)) throw BadRequest("key: " + name + " is missing");
  return key.at(name);
}

const std::vector<Benchmark>& benchmarks() {
  static const std::vector<Benchmark> all = {ec_elgamal_benchmark(), rsa_benchmark(), ec_multiply_benchmark()};
  return all;
}

}  // namespace pkbench
