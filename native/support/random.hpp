#pragma once

#include "support/bytes.hpp"

namespace pkbench {

// From OpenSSL's generator, so that our nonces and keys cost what a library's do.
void fill_random(MutableBytes out);

}  // namespace pkbench
