// Between 64-bit words and shorter limbs. W is a word, or a vector of them.
#pragma once

#include "batch/support/number.hpp"

namespace pkbench::batch {
namespace {

// Limb i of an integer of so many words.
template <int bits, class W>
inline W limb_of(const W* words, int count, int i) {
  const int word = bits * i / 64, shift = bits * i % 64;
  const W low = word < count ? words[word] >> shift : W{};
  const W high = shift > 64 - bits && word + 1 < count ? words[word + 1] << (64 - shift) : W{};
  return (low | high) & ((Word{1} << bits) - 1);
}

// Sets limb i, whose bits must be clear. What lies past the last word is dropped.
template <int bits, class W>
inline void put_limb(W* words, int count, int i, W limb) {
  const int word = bits * i / 64, shift = bits * i % 64;
  if (word < count) words[word] |= limb << shift;
  if (shift > 64 - bits && word + 1 < count) words[word + 1] |= limb >> (64 - shift);
}

}  // namespace
}  // namespace pkbench::batch
