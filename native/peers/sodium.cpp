#include <sodium.h>

#include <stdexcept>

#include "peers/engines.hpp"
#include "peers/x25519.hpp"

namespace pkbench::peers {

std::unique_ptr<MultiplyEngine> sodium_multiply(const MultiplySetup& setup) {
  // This is also what picks its fastest code for the CPU.
  if (sodium_init() < 0) throw std::runtime_error("libsodium did not start");
  const auto multiply = [](X25519Bytes* out, const X25519Bytes* scalars, const X25519Bytes* points, size_t count) {
    for (size_t i = 0; i < count; ++i) {
      const int status = points ? crypto_scalarmult_curve25519(out[i].data(), scalars[i].data(), points[i].data())
                                : crypto_scalarmult_curve25519_base(out[i].data(), scalars[i].data());
      if (status != 0) out[i] = {};  // It refuses only where the product is infinity.
    }
  };
  return x25519_engine(
      setup, {.kernel = "crypto_scalarmult_curve25519", .library = std::string("libsodium ") + sodium_version_string()},
      multiply);
}

}  // namespace pkbench::peers
