#pragma once

#include "pkbench_plugin.h"

namespace plugin::openssl {

pkbench_offer multiply_offer(), elgamal_offer(), rsa_offer();
pkbench_offer ecdsa_offer(), ed25519_offer(), rsa_pss_offer(), ml_dsa_offer(), ecdh_offer(), ml_kem_offer();

// Why the loaded library cannot run the post-quantum algorithm that has this type of key, or null.
const char* why_unavailable(const char* key_type);

}  // namespace plugin::openssl
