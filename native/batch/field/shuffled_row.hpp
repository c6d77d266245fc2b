// A table row that sixteen items look up at once, by byte shuffles (SSSE3, which every CPU with ADX has).
//
// Byte b of sixteen entries lies in one register, so one shuffle picks that byte for all the items. An item then costs
// about one instruction per entry, where reading every entry under a mask costs fifteen, and rows can be longer.
#pragma once

#include <tmmintrin.h>

#include <cstring>

#include "batch/support/number.hpp"

namespace pkbench::batch {
namespace {

template <class Pair>
class ShuffledRow {
 public:
  static constexpr int window = 8;

  void set(int entry, const Pair& from, int) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&from);
    for (std::size_t i = 0; i < sizeof(Pair); ++i) planes_[i][entry] = bytes[i];
  }

  void gather(Pair* out, const std::uint8_t* digits, std::size_t count) const {
    for (; count >= width; count -= width, out += width, digits += width) gather_sixteen(out, digits);
    if (count == 0) return;
    std::uint8_t padded[width] = {};
    Pair found[width];
    std::memcpy(padded, digits, count);
    gather_sixteen(found, padded);
    std::memcpy(out, found, count * sizeof(Pair));
  }

 private:
  static constexpr int width = 16, entries = 1 << (window - 1), groups = entries / width;

  [[gnu::noinline]] void gather_sixteen(Pair* out, const std::uint8_t* digits) const {
    // A shuffle gives zero where its index has the top bit set, which here is wherever the entry is in another group.
    const __m128i index = _mm_loadu_si128(reinterpret_cast<const __m128i*>(digits)) & _mm_set1_epi8(entries - 1);
    __m128i in_group[groups];
    WORDS_UNROLL
    for (int g = 0; g < groups; ++g) in_group[g] = _mm_add_epi8(index ^ _mm_set1_epi8(g * width), _mm_set1_epi8(0x70));

    for (std::size_t block = 0; block < sizeof(Pair) / width; ++block) {
      __m128i bytes[width];
      for (int i = 0; i < width; ++i) {
        const auto* plane = reinterpret_cast<const __m128i*>(planes_[block * width + i]);
        __m128i found = _mm_setzero_si128();
        WORDS_UNROLL
        for (int g = 0; g < groups; ++g) found |= _mm_shuffle_epi8(plane[g], in_group[g]);
        bytes[i] = found;
      }
      transpose(bytes);
      WORDS_UNROLL
      for (int item = 0; item < width; ++item) reinterpret_cast<__m128i*>(out + item)[block] = bytes[item];
    }
  }

  // Four perfect shuffles transpose sixteen by sixteen bytes.
  WORDS_INLINE static void transpose(__m128i* rows) {
    WORDS_UNROLL
    for (int round = 0; round < 4; ++round) {
      __m128i mixed[width];
      WORDS_UNROLL
      for (int i = 0; i < width / 2; ++i) {
        mixed[2 * i] = _mm_unpacklo_epi8(rows[i], rows[i + width / 2]);
        mixed[2 * i + 1] = _mm_unpackhi_epi8(rows[i], rows[i + width / 2]);
      }
      WORDS_UNROLL
      for (int i = 0; i < width; ++i) rows[i] = mixed[i];
    }
  }

  alignas(64) std::uint8_t planes_[sizeof(Pair)][entries];
};

}  // namespace
}  // namespace pkbench::batch
