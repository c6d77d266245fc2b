#pragma once

#include "batch/batch_curve.hpp"
#include "support/key.hpp"

namespace pkbench::batch {

// Keys on a Weierstrass curve: a secret in [1, n), and its multiple of the generator as SEC 1's 04, x, y.
class KeyPairs {
 public:
  KeyPairs(const EngineSetup& setup, const Form* lanes);

  // Writes the public keys of up to max_batch secrets, from the first output array to the second. Throws BadRequest for
  // a secret out of range.
  void write_public_keys(const Batch& pairs) const;
  // Fills an array with random secrets.
  void draw_secrets(MutableBytes secrets) const;

  bool is_valid_scalar(Bytes scalar) const;
  // A key's secret, and its public point as x and y. Both throw BadRequest if that part is not valid.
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
