// The AVX2 instructions under the narrow lanes: 64-bit lanes whose multiplier takes 32 bits. All else that the narrow
// code does is an operator of GCC's vector types, so a form for NEON needs only its own version of this file.
#pragma once

#include <immintrin.h>

#include "batch/support/number.hpp"

// Limbs stay in registers only when the loops over them are unrolled.
#define LANES_UNROLL _Pragma("GCC unroll 40")
#define LANES_INLINE [[gnu::always_inline]] inline

namespace pkbench::batch {
namespace {

using Lanes [[gnu::vector_size(32)]] = Word;

// Fixes a value's place in the order of instructions. Left free, GCC does all of a product's multiplications first,
// and spills them.
LANES_INLINE Lanes in_order(Lanes x) {
  asm volatile("" : "+x"(x));
  return x;
}

// Products of the low 32 bits of two lanes.
LANES_INLINE Lanes unsigned_product(Lanes a, Lanes b) { return Lanes(_mm256_mul_epu32(__m256i(a), __m256i(b))); }
LANES_INLINE Lanes signed_product(Lanes a, Lanes b) { return Lanes(_mm256_mul_epi32(__m256i(a), __m256i(b))); }

// A product with b read from memory each time, which is free, and leaves the sixteen registers to the sums.
LANES_INLINE Lanes signed_product(Lanes a, const Lanes* b) {
  Lanes product;
  asm volatile("vpmuldq %2, %1, %0" : "=x"(product) : "x"(a), "m"(*b));
  return product;
}

// The same limbs, addressed from the fifth, so that eight are within a one-byte offset. Decoding is a bottleneck.
LANES_INLINE const Lanes* with_short_offsets(const Lanes* limbs) {
  limbs += 4;
  asm("" : "+r"(limbs));
  return limbs - 4;
}

// sum[j] += factor w[j + offset], for j in [first, last) of nine. The sums keep the same registers from row to row,
// where GCC would shuffle them, and two bases bring w[-8..8) within a one-byte offset.
template <bool is_signed, int offset, int first, int last>
LANES_INLINE void add_row_of_nine(Lanes* sum, Lanes factor, const Lanes* w) {
  register Lanes s0 asm("ymm1") = sum[0], s1 asm("ymm2") = sum[1], s2 asm("ymm3") = sum[2], s3 asm("ymm4") = sum[3],
                    s4 asm("ymm5") = sum[4], s5 asm("ymm6") = sum[5], s6 asm("ymm7") = sum[6], s7 asm("ymm8") = sum[7],
                    s8 asm("ymm9") = sum[8];
  asm volatile(
      ".irp r, 1, 2, 3, 4, 5, 6, 7, 8, 9\n"
      "  .if \\r > %c[first] && \\r <= %c[last]\n"
      "    .set .Lat, 32 * (\\r - 1 + %c[offset])\n"
      "    .if .Lat < 0 && %c[is_signed]; vpmuldq .Lat + 128(%[below]), %[factor], %%ymm0\n"
      "    .elseif .Lat < 0; vpmuludq .Lat + 128(%[below]), %[factor], %%ymm0\n"
      "    .elseif %c[is_signed]; vpmuldq .Lat - 128(%[above]), %[factor], %%ymm0\n"
      "    .else; vpmuludq .Lat - 128(%[above]), %[factor], %%ymm0\n"
      "    .endif\n"
      "    vpaddq %%ymm0, %%ymm\\r, %%ymm\\r\n"
      "  .endif\n"
      ".endr"
      : "+x"(s0), "+x"(s1), "+x"(s2), "+x"(s3), "+x"(s4), "+x"(s5), "+x"(s6), "+x"(s7), "+x"(s8)
      : [factor] "x"(factor), [below] "R"(w - 4), [above] "R"(w + 4), [offset] "i"(offset), [first] "i"(first),
        [last] "i"(last), [is_signed] "i"(int{is_signed})
      : "xmm0", "memory");
  sum[0] = s0, sum[1] = s1, sum[2] = s2, sum[3] = s3, sum[4] = s4, sum[5] = s5, sum[6] = s6, sum[7] = s7, sum[8] = s8;
}

// `set` in the lanes where `where` is all ones, and `clear` where it is zero.
LANES_INLINE Lanes choose(Lanes where, Lanes set, Lanes clear) {
  return Lanes(_mm256_blendv_pd(__m256d(clear), __m256d(set), __m256d(where)));
}

// The top bit of each lane.
LANES_INLINE Mask sign_bits(Lanes a) { return static_cast<Mask>(_mm256_movemask_pd(__m256d(a))); }

LANES_INLINE Lanes widen_bytes(const std::uint8_t* bytes) { return Lanes(_mm256_cvtepu8_epi64(_mm_loadu_si32(bytes))); }

// Byte by byte, table[index mod 16], or zero where the index has its top bit set.
LANES_INLINE Lanes look_up_bytes(const std::uint8_t* table, Lanes index) {
  const __m128i entries = _mm_loadu_si128(reinterpret_cast<const __m128i*>(table));
  return Lanes(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(entries), __m256i(index)));
}

// In each 16 bytes, a and b become their units of one or two bytes in turn: a's first, b's first, a's second and so on.
template <int unit_bytes>
LANES_INLINE void interleave(Lanes& a, Lanes& b) {
  const __m256i x = __m256i(a), y = __m256i(b);
  a = Lanes(unit_bytes == 1 ? _mm256_unpacklo_epi8(x, y) : _mm256_unpacklo_epi16(x, y));
  b = Lanes(unit_bytes == 1 ? _mm256_unpackhi_epi8(x, y) : _mm256_unpackhi_epi16(x, y));
}

}  // namespace
}  // namespace pkbench::batch
