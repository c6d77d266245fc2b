#include "offers.hpp"
#include "openssl.hpp"

const pkbench_plugin* pkbench_describe() {
  using namespace plugin::openssl;
  static const std::string library = std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING);
  static const pkbench_offer offers[] = {multiply_offer(), elgamal_offer(), rsa_offer()};
  static const pkbench_plugin description{PKBENCH_PLUGIN_VERSION, library.c_str(), "OpenSSL's libcrypto", offers,
                                          std::size(offers)};
  return &description;
}
