#include "schemes/oaep.hpp"

#include <algorithm>

#include "schemes/mgf1.hpp"
#include "support/errors.hpp"

namespace pkbench {

Oaep::Oaep(const char* hash_name) : hash_(hash_name), label_hash_(hash_.size()) { hash_.finish(label_hash_); }

void Oaep::encode(Bytes message, Bytes seed, MutableBytes encoded) {
  if (message.size() + overhead() > encoded.size()) throw BadRequest("the message is too long for OAEP with this key");
  if (seed.size() != seed_bytes()) throw BadRequest("an OAEP seed must be as long as the hash");
  const MutableBytes masked_seed = encoded.subspan(1, seed_bytes()), data = encoded.subspan(1 + seed_bytes());
  std::ranges::fill(encoded, 0);
  std::ranges::copy(seed, masked_seed.begin());
  std::ranges::copy(label_hash_, data.begin());
  data[data.size() - message.size() - 1] = 1;
  std::ranges::copy(message, data.last(message.size()).begin());
  apply_mgf1(hash_, masked_seed, data);
  apply_mgf1(hash_, data, masked_seed);
}

std::optional<Bytes> Oaep::decode(MutableBytes encoded) {
  if (encoded.size() < overhead() || encoded[0] != 0) return std::nullopt;
  const MutableBytes seed = encoded.subspan(1, seed_bytes()), data = encoded.subspan(1 + seed_bytes());
  apply_mgf1(hash_, data, seed);
  apply_mgf1(hash_, seed, data);
  if (!std::ranges::equal(data.first(seed_bytes()), label_hash_)) return std::nullopt;
  const auto separator = std::find_if(data.begin() + seed_bytes(), data.end(), [](uint8_t byte) { return byte != 0; });
  if (separator == data.end() || *separator != 1) return std::nullopt;
  return Bytes(separator + 1, data.end());
}

}  // namespace pkbench
