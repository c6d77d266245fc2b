#include "batch/engines/key_pairs.hpp"

#include <bit>

#include "support/random.hpp"

namespace pkbench::batch {

KeyPairs::KeyPairs(const EngineSetup& setup, const Form* lanes)
    : batch(setup, lanes),
      generator(batch.tabulate(batch.curve.generator())),
      scalar_bytes(batch.curve.scalar_bytes()),
      point_bytes(batch.curve.point_bytes()),
      order_(shortest_bytes(batch.curve.n)) {}

// Whether a scalar is in [1, n), without a branch on any one byte.
bool KeyPairs::is_valid_scalar(Bytes scalar) const {
  unsigned borrow = 0, any = 0;
  for (size_t i = scalar_bytes; i-- > 0;) {
    borrow = (scalar[i] - order_[i] - borrow) >> 8 & 1;
    any |= scalar[i];
  }
  return borrow & (any != 0);
}

// Rejection sampling keeps the secrets uniform. One that is drawn again says nothing about the one that is kept.
void KeyPairs::draw_secrets(MutableBytes secrets) const {
  const uint8_t top_bits = (1 << std::bit_width(order_[0])) - 1;
  fill_random(secrets);
  for (size_t i = 0; i < secrets.size() / scalar_bytes; ++i) {
    const MutableBytes secret = slice(secrets, scalar_bytes, i);
    for (secret[0] &= top_bits; !is_valid_scalar(secret); secret[0] &= top_bits) fill_random(secret);
  }
}

void KeyPairs::write_public_keys(const Batch& pairs) const {
  for (size_t i = 0; i < pairs.count; ++i) {
    if (!is_valid_scalar(pairs.output(0, i))) throw BadRequest("a secret must be from 1 to the order less 1");
    pairs.output(1, i)[0] = kUncompressed;
  }
  const Scalars secrets = scalars_in({pairs.out[0].data, scalar_bytes});
  generator->multiply({pairs.out[1].data + 1, 1 + point_bytes}, secrets, {}, pairs.count);
}

Buffer KeyPairs::secret_of(const Key& key) const {
  const Buffer& secret = key_part(key, "secret");
  if (!is_valid_scalar(secret)) throw BadRequest("key: the secret must be from 1 to the order less 1");
  return secret;
}

// The kernels check the point each time that they multiply it.
Buffer KeyPairs::point_of(const Key& key) const {
  const Buffer& encoded = key_part(key, "public");
  const Buffer point(encoded.begin() + 1, encoded.end());
  if (encoded[0] != kUncompressed || is_infinity(point)) throw_off_curve();
  return point;
}

}  // namespace pkbench::batch
