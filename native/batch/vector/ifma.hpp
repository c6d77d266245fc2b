// The AVX-512 instructions that the kernels use. plain.hpp says what each one does.
#pragma once

// GCC 12 warns hundreds of times about the registers that its own header leaves undefined on purpose.
#pragma GCC diagnostic push
#if __GNUC__ == 12
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "batch/support/number.hpp"

// Limbs stay in registers only when the loops over them are unrolled.
#define LANES_UNROLL _Pragma("GCC unroll 32")
#define LANES_INLINE [[gnu::always_inline]] inline

namespace pkbench::batch {
namespace {

struct Instructions {
  using Register = __m512i;

  static Register broadcast(Word x) { return _mm512_set1_epi64(static_cast<long long>(x)); }
  static Register load(const Word* from) { return _mm512_loadu_si512(from); }
  static Register load_bytes(const std::uint8_t* from) { return _mm512_cvtepu8_epi64(_mm_loadu_si64(from)); }
  static void store(Word* to, Register a) { _mm512_storeu_si512(to, a); }

  static Register add(Register a, Register b) { return _mm512_add_epi64(a, b); }
  static Register subtract(Register a, Register b) { return _mm512_sub_epi64(a, b); }
  static Register bit_and(Register a, Register b) { return _mm512_and_si512(a, b); }
  static Register shift_left(Register a, int bits) { return _mm512_slli_epi64(a, bits); }
  static Register shift_right(Register a, int bits) { return _mm512_srai_epi64(a, bits); }

  static Register add_low(Register sum, Register a, Register b) { return _mm512_madd52lo_epu64(sum, a, b); }
  static Register add_high(Register sum, Register a, Register b) { return _mm512_madd52hi_epu64(sum, a, b); }

  static std::uint8_t equal(Register a, Register b) { return _mm512_cmpeq_epi64_mask(a, b); }
  static Register select(std::uint8_t mask, Register set, Register clear) {
    return _mm512_mask_blend_epi64(mask, clear, set);
  }
  static Register permute(Register index, Register low, Register high) {
    return _mm512_permutex2var_epi64(low, index, high);
  }
};

}  // namespace
}  // namespace pkbench::batch
