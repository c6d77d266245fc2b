#include "support/seeded.hpp"

#include <string>

namespace pkbench {

void Seeded::fill(std::string_view label, uint64_t index, MutableBytes out) {
  const std::string text = std::string(label) + ':' + std::to_string(seed_) + ':' + std::to_string(index);
  shake_.update({reinterpret_cast<const uint8_t*>(text.data()), text.size()}).finish(out);
}

mpz_class Seeded::bits(std::string_view label, uint64_t index, size_t bits) {
  Buffer bytes((bits + 7) / 8);
  fill(label, index, bytes);
  bytes[0] &= 0xff >> (8 * bytes.size() - bits);
  return to_integer(bytes);
}

mpz_class Seeded::positive_below(std::string_view label, uint64_t index, const mpz_class& bound) {
  return bits(label, index, bit_length(bound) + 64) % (bound - 1) + 1;
}

}  // namespace pkbench
