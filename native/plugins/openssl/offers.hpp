#pragma once

#include "pkbench_plugin.h"

namespace plugin::openssl {

pkbench_offer multiply_offer(), elgamal_offer(), rsa_offer();

}  // namespace plugin::openssl
