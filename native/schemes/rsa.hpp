// The RSA primitive. Padding is the same code for every implementation, and lives outside the engine.
#pragma once

#include <memory>

#include "schemes/engine.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench {

struct RsaSetup {
  // Benchmarks use e = 65537 and primes of half the size each. Known answers bring any size, exponent and primes.
  // The engine copies what it keeps.
  const RsaKey& key;
  bool crt;
  Options options;
};

// Every item is a number below n in key.bytes(). The keygen phase times the prime search and then the factory.
struct RsaEngine : Engine {
  virtual void encrypt(Bytes messages, MutableBytes ciphertexts) const = 0;
  virtual void decrypt(Bytes ciphertexts, MutableBytes messages) const = 0;
};

using RsaFactory = std::unique_ptr<RsaEngine>(const RsaSetup&);

}  // namespace pkbench
