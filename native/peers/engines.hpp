// The peers' factories. Those of an optional library exist only in a build that found it.
#pragma once

#include "schemes/elgamal.hpp"
#include "schemes/multiply.hpp"
#include "schemes/rsa.hpp"

namespace pkbench::peers {

MultiplyFactory openssl_multiply, openssl_x25519;
ElGamalFactory openssl_elgamal;
RsaFactory openssl_rsa;

MultiplyFactory secp256k1_multiply;
ElGamalFactory secp256k1_elgamal;

MultiplyFactory sodium_multiply;

MultiplyFactory crypto_mb_multiply;
RsaFactory crypto_mb_rsa;
// What crypto_mb can do on this CPU.
std::vector<Value> crypto_mb_curves();
std::vector<Value> crypto_mb_rsa_sizes();
std::string crypto_mb_version();

}  // namespace pkbench::peers
