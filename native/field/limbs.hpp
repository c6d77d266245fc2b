// Unsigned integers of N 64-bit limbs, least significant first.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "field/words.hpp"
#include "support/bytes.hpp"

namespace pkbench {

template <size_t N>
using Limbs = std::array<Word, N>;

// Enough for P-521.
inline constexpr size_t kMaxLimbs = 9;

template <size_t N>
bool is_zero(const Limbs<N>& x) {
  Word any = 0;
  for (const Word limb : x) any |= limb;
  return any == 0;
}

// Limbs First to First + M of x, with zeros beyond its end.
template <size_t M, size_t First = 0, size_t N>
Limbs<M> resized(const Limbs<N>& x) {
  Limbs<M> result;
#pragma GCC unroll 20
  for (size_t i = 0; i < M; ++i) result[i] = First + i < N ? x[First + i] : 0;
  return result;
}

inline Word swap_if_little_endian(Word limb) {
  return std::endian::native == std::endian::little ? __builtin_bswap64(limb) : limb;
}

// Limbs from at most 8 N big-endian bytes.
template <size_t N>
Limbs<N> load_limbs(Bytes bytes) {
  Limbs<N> big_endian{}, result;
  std::memcpy(reinterpret_cast<uint8_t*>(&big_endian) + 8 * N - bytes.size(), bytes.data(), bytes.size());
  std::transform(big_endian.rbegin(), big_endian.rend(), result.begin(), swap_if_little_endian);
  return result;
}

// The low out.size() bytes, big-endian.
template <size_t N>
void store_limbs(const Limbs<N>& x, MutableBytes out) {
  Limbs<N> big_endian;
  std::transform(x.rbegin(), x.rend(), big_endian.begin(), swap_if_little_endian);
  std::memcpy(out.data(), reinterpret_cast<uint8_t*>(&big_endian) + 8 * N - out.size(), out.size());
}

}  // namespace pkbench
