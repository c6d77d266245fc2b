#pragma once

#include "batch/batch_curve.hpp"
#include "support/key.hpp"

namespace pkbench::batch {

// Keys on a Weierstrass curve: a secret in [1, n), and its multiple of the generator as SEC 1's 04, x, y.
class KeyPairs {
 public:
  KeyPairs(const EngineSetup& setup, const Form* lanes);

  // These take at most max_batch items. The first throws BadRequest for a secret out of range.
  void complete(const Batch& pairs) const;
  void draw_secrets(MutableBytes secrets) const;

  bool is_secret(Bytes scalar) const;
  // These throw BadRequest for a part that is no key. The second gives x and y.
  Buffer secret_of(const Key& key) const;
  Buffer point_of(const Key& key) const;

  static constexpr uint8_t kUncompressed = 4;

  const BatchCurve batch;
  const std::unique_ptr<FixedBase> generator;
  const size_t scalar_bytes, point_bytes;

 private:
  const Buffer order_;
};

}  // namespace pkbench::batch
