#include <crypto_mb/version.h>

#include "crypto_mb.hpp"

const pkbench_plugin* pkbench_describe() {
  using namespace plugin::crypto_mb;
  using std::to_string;
  const mbxVersion& version = *mbx_getversion();
  static const std::string library =
      "crypto_mb " + to_string(version.major) + "." + to_string(version.minor) + "." + to_string(version.patch);
  static const pkbench_offer offers[] = {multiply_offer(), rsa_offer(),     ecdsa_offer(),
                                         ed25519_offer(),  rsa_pss_offer(), ecdh_offer()};
  static const pkbench_plugin description{PKBENCH_PLUGIN_VERSION, library.c_str(),
                                          "Intel's multi-buffer library, eight operations at a time", offers,
                                          std::size(offers)};
  return &description;
}
