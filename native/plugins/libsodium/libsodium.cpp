#include <sodium.h>

#include "x25519.hpp"

namespace plugin {
namespace {

void multiply_x25519(X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const int status = points ? crypto_scalarmult_curve25519(out[i].data(), scalars[i].data(), points[i].data())
                              : crypto_scalarmult_curve25519_base(out[i].data(), scalars[i].data());
    if (status != 0) out[i] = {};  // It refuses only where the product is infinity.
  }
}

struct Multiply : X25519Multiply {
  Multiply(Fields settings, pkbench_info& info)
      : X25519Multiply(settings, info, "crypto_scalarmult_curve25519", multiply_x25519) {}
};

}  // namespace
}  // namespace plugin

const pkbench_plugin* pkbench_describe() {
  using namespace plugin;
  // This is also what picks its fastest code for the CPU.
  static const char* unavailable = sodium_init() < 0 ? "libsodium did not start" : nullptr;
  static const std::string library = std::string("libsodium ") + sodium_version_string();
  static const pkbench_offer offers[] = {
      offer<Multiply>("ec-multiply", "Curve25519", {operation<&Multiply::multiply>("multiply")}, unavailable)};
  static const pkbench_plugin description{PKBENCH_PLUGIN_VERSION, library.c_str(), "libsodium's X25519", offers,
                                          std::size(offers)};
  return &description;
}
