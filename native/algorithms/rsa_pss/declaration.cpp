#include "algorithms/shared/rsa_keys.hpp"
#include "algorithms/shared/signatures.hpp"
#include "catalogue/axes.hpp"

namespace pkbench {
namespace {

Algorithm declare_rsa_pss() {
  Algorithm algorithm{.title = "RSA-PSS",
                      .help = "Signs messages and verifies the signatures, with SHA-256 and e = 65537."};
  add_modulus_axis(algorithm, 2048, 16384, {2048, 3072, 4096});
  declare_as_signature(algorithm);
  algorithm.key_is_numbers = true;
  algorithm.library_costs = {{{}, 35, 2.8}};
  return algorithm;
}

Scheme rsa_pss_scheme(const Case& chosen) {
  const auto key_parts = [chosen](const Key& given, KeyNeeded needed) {
    return needed == KeyNeeded::secret_key ? to_rsa_key(given, chosen).parts() : public_rsa_parts(given, chosen);
  };
  const size_t modulus_bytes = (chosen.number("key_bits") + 7) / 8;
  Scheme scheme{modulus_bytes, {}, key_parts};
  add_signature_operations(scheme, modulus_bytes);
  return scheme;
}

}  // namespace

Benchmark rsa_pss_benchmark() {
  return {"rsa-pss", declare_rsa_pss, seeded_rsa_key, signature_workload<rsa_pss_scheme>, rsa_pss_scheme};
}

}  // namespace pkbench
