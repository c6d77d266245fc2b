#include "schemes/oaep.hpp"

#include <algorithm>
#include <array>

#include "support/errors.hpp"

namespace pkbench {

Oaep::Oaep(const char* hash_name) : hash_(hash_name), label_hash_(hash_.size()), mask_(hash_.size()) {
  hash_.finish(label_hash_);
}

void Oaep::apply_mask(Bytes source, MutableBytes target) {
  for (size_t block = 0; !target.empty(); ++block) {
    const std::array<uint8_t, 4> counter = {0, 0, uint8_t(block >> 8), uint8_t(block)};
    hash_.update(source).update(counter).finish(mask_);
    const size_t count = std::min(mask_.size(), target.size());
    for (size_t i = 0; i < count; ++i) target[i] ^= mask_[i];
    target = target.subspan(count);
  }
}

void Oaep::encode(Bytes message, Bytes seed, MutableBytes encoded) {
  if (message.size() + overhead() > encoded.size()) throw BadRequest("the message is too long for OAEP with this key");
  if (seed.size() != seed_bytes()) throw BadRequest("an OAEP seed must be as long as the hash");
  const MutableBytes masked_seed = encoded.subspan(1, seed_bytes()), data = encoded.subspan(1 + seed_bytes());
  std::ranges::fill(encoded, 0);
  std::ranges::copy(seed, masked_seed.begin());
  std::ranges::copy(label_hash_, data.begin());
  data[data.size() - message.size() - 1] = 1;
  std::ranges::copy(message, data.last(message.size()).begin());
  apply_mask(masked_seed, data);
  apply_mask(data, masked_seed);
}

std::optional<Bytes> Oaep::decode(MutableBytes encoded) {
  if (encoded.size() < overhead() || encoded[0] != 0) return std::nullopt;
  const MutableBytes seed = encoded.subspan(1, seed_bytes()), data = encoded.subspan(1 + seed_bytes());
  apply_mask(data, seed);
  apply_mask(seed, data);
  if (!std::ranges::equal(data.first(seed_bytes()), label_hash_)) return std::nullopt;
  const auto separator = std::find_if(data.begin() + seed_bytes(), data.end(), [](uint8_t byte) { return byte != 0; });
  if (separator == data.end() || *separator != 1) return std::nullopt;
  return Bytes(separator + 1, data.end());
}

}  // namespace pkbench
