#include "schemes/pss.hpp"

#include "schemes/mgf1.hpp"

namespace pkbench {
namespace {

constexpr uint8_t kTrailer = 0xbc;

}  // namespace

std::pair<MutableBytes, MutableBytes> Pss::parts_of(MutableBytes number) const {
  const MutableBytes encoded = number.last((encoded_bits_ + 7) / 8);
  const size_t data_bytes = encoded.size() - kHashBytes - 1;
  return {encoded.first(data_bytes), encoded.subspan(data_bytes, kHashBytes)};
}

void Pss::hash_with_salt(Bytes message, Bytes salt, MutableBytes out) {
  uint8_t padded[8 + kHashBytes] = {};
  hash_.update(message).finish({padded + 8, kHashBytes});
  hash_.update(padded).update(salt).finish(out);
}

void Pss::encode(Bytes message, Bytes salt, MutableBytes number) {
  std::ranges::fill(number, 0);
  const auto [data, hash] = parts_of(number);
  hash_with_salt(message, salt, hash);
  data[data.size() - kHashBytes - 1] = 1;
  std::ranges::copy(salt, data.last(kHashBytes).begin());
  apply_mgf1(hash_, hash, data);
  data[0] &= first_byte_mask();
  number.back() = kTrailer;
}

bool Pss::verify(Bytes message, MutableBytes number) {
  const auto [data, hash] = parts_of(number);
  const bool fits = (data[0] & ~first_byte_mask()) == 0 && (data.data() == number.data() || number[0] == 0);
  if (!fits || number.back() != kTrailer) return false;
  apply_mgf1(hash_, hash, data);
  data[0] &= first_byte_mask();
  const Bytes zeros = data.first(data.size() - kHashBytes - 1);
  if (std::ranges::any_of(zeros, std::identity()) || data[zeros.size()] != 1) return false;
  uint8_t expected[kHashBytes];
  hash_with_salt(message, data.last(kHashBytes), expected);
  return std::ranges::equal(hash, expected);
}

}  // namespace pkbench
