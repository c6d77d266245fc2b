#include "support/random.hpp"

#include <openssl/rand.h>

#include <stdexcept>

namespace pkbench {

void fill_random(MutableBytes out) {
  if (RAND_priv_bytes_ex(nullptr, out.data(), out.size(), 0) != 1)
    throw std::runtime_error("OpenSSL has no random numbers");
}

}  // namespace pkbench
