// EC ElGamal. Points are laid out as curve/curve.hpp says, and blocks become points as schemes/koblitz.hpp says.
#pragma once

#include <memory>

#include "curve/curve.hpp"
#include "schemes/engine.hpp"

namespace pkbench {

struct ElGamalSetup {
  const Curve& curve;
  // 1 for `encoding: char`, where every implementation but the textbook's may use character_table().
  size_t block_bytes;
  Options options;
};

// A secret d, its public point B = dG, and any tables for them. The engine that made it outlives it.
struct ElGamalKey {
  virtual ~ElGamalKey() = default;
  virtual Buffer public_point() const = 0;

  // ciphertexts[i] is two points: kG, then M + kB, where M encodes blocks[i] and k = nonces[i]. A nonce is in [1, n)
  // and has curve.scalar_bytes(). On a toy curve the second point really can be infinity.
  virtual void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const = 0;

  // Checks that both points are on the curve (else throw_off_curve()), and decodes C2 - d C1.
  virtual void decrypt(Bytes ciphertexts, MutableBytes blocks) const = 0;
};

// Holds what does not depend on the key, such as tables for the generator and the characters.
struct ElGamalEngine : Engine {
  // The keygen phase times this. The secret is in [1, n) and has curve.scalar_bytes().
  virtual std::unique_ptr<ElGamalKey> make_key(Bytes secret) const = 0;
};

using ElGamalFactory = std::unique_ptr<ElGamalEngine>(const ElGamalSetup&);

}  // namespace pkbench
