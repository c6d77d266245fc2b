#include "offers.hpp"
#include "openssl.hpp"

const char* plugin::openssl::why_unavailable(const char* key_type) {
  static const std::string reason = std::string("ML-KEM and ML-DSA need OpenSSL 3.5 or later, and this is ") +
                                    OpenSSL_version(OPENSSL_VERSION_STRING);
  EVP_KEYMGMT* provided = EVP_KEYMGMT_fetch(nullptr, key_type, nullptr);
  const char* result = provided ? nullptr : reason.c_str();
  EVP_KEYMGMT_free(provided);
  ERR_clear_error();
  return result;
}

const pkbench_plugin* pkbench_describe() {
  using namespace plugin::openssl;
  static const std::string library = std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING);
  static const pkbench_offer offers[] = {multiply_offer(), elgamal_offer(), rsa_offer(),
                                         ecdsa_offer(),    ed25519_offer(), rsa_pss_offer(),
                                         ml_dsa_offer(),   ecdh_offer(),    ml_kem_offer()};
  static const pkbench_plugin description{PKBENCH_PLUGIN_VERSION, library.c_str(), "OpenSSL's libcrypto", offers,
                                          std::size(offers)};
  return &description;
}
