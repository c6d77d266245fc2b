#include "peers/crypto_mb.hpp"

#include <crypto_mb/version.h>

#include "peers/engines.hpp"

namespace pkbench::peers {
namespace {

std::vector<Value> on_this_cpu(std::initializer_list<std::pair<MBX_ALGO, Value>> candidates) {
  std::vector<Value> values;
  for (const auto& [algorithm, value] : candidates) {
    if (mbx_get_algo_info(algorithm)) values.push_back(value);
  }
  return values;
}

}  // namespace

std::vector<Value> crypto_mb_curves() {
  return on_this_cpu({{MBX_ALGO_X25519, "Curve25519"},
                      {MBX_ALGO_EC_NIST_P256, "P-256"},
                      {MBX_ALGO_EC_NIST_P384, "P-384"},
                      {MBX_ALGO_EC_NIST_P521, "P-521"}});
}

std::vector<Value> crypto_mb_rsa_sizes() {
  return on_this_cpu(
      {{MBX_ALGO_RSA_1K, 1024}, {MBX_ALGO_RSA_2K, 2048}, {MBX_ALGO_RSA_3K, 3072}, {MBX_ALGO_RSA_4K, 4096}});
}

std::string crypto_mb_version() {
  const mbxVersion& version = *mbx_getversion();
  using std::to_string;
  return "crypto_mb " + to_string(version.major) + "." + to_string(version.minor) + "." + to_string(version.patch);
}

}  // namespace pkbench::peers
