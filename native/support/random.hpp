#pragma once

#include "support/bytes.hpp"

namespace pkbench {

// Random bytes from OpenSSL's generator, so that our nonces and keys cost what a library's do.
void fill_random(MutableBytes out);

}  // namespace pkbench
