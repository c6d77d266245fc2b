// Integers of a fixed number of 64-bit words, in constant time: the carry chains, products and reduction under both the
// papers' fields and the batch kernels. Outputs may alias inputs unless they are wider.
//
// Everything is always inlined, so a file compiled for newer CPUs leaves no copy that the linker could share.
#pragma once

#ifdef __x86_64__
#include <x86gprintrin.h>
#endif

#define WORDS_UNROLL _Pragma("GCC unroll 20")
#define WORDS_INLINE [[gnu::always_inline]] inline

namespace pkbench {

using Word = unsigned long;  // GMP's limb.
static_assert(sizeof(Word) == 8);
__extension__ typedef unsigned __int128 DoubleWord;

// Hides a mask's origin from the compiler, which might otherwise branch on it.
WORDS_INLINE Word opaque(Word x) {
  asm("" : "+r"(x));
  return x;
}

// The sum of one column of a product, and what it carries into the next two.
struct Column {
  Word low = 0, middle = 0, high = 0;

  WORDS_INLINE Word shift_out() {
    const Word out = low;
    *this = {middle, high, 0};
    return out;
  }

#ifdef __x86_64__
  // Compilers turn the portable form's carries into several times as many instructions.
  WORDS_INLINE void add(Word a, Word b, Word c = 0) {
    asm("add %3, %0; adc %4, %1; adc %5, %2"
        : "+&r"(low), "+&r"(middle), "+r"(high)
        : "rme"(a), "rme"(b), "rme"(c)
        : "cc");
  }
#else
  WORDS_INLINE void add(Word a, Word b, Word c = 0) {
    const DoubleWord first = DoubleWord{low} + a, second = (first >> 64) + middle + b;
    *this = {static_cast<Word>(first), static_cast<Word>(second), high + c + static_cast<Word>(second >> 64)};
  }
#endif

  WORDS_INLINE void add_product(Word a, Word b) {
    const DoubleWord product = DoubleWord{a} * b;
    add(static_cast<Word>(product), static_cast<Word>(product >> 64));
  }
};

// out = a + b, or a - b; returns the carry or the borrow.
template <int n, bool subtract>
WORDS_INLINE Word add_or_subtract(Word* out, const Word* a, const Word* b) {
  unsigned char carry = 0;
  WORDS_UNROLL
  for (int i = 0; i < n; ++i) {
#ifdef __x86_64__
    unsigned long long word;
    carry = subtract ? _subborrow_u64(carry, a[i], b[i], &word) : _addcarry_u64(carry, a[i], b[i], &word);
#else
    const DoubleWord word = subtract ? DoubleWord{a[i]} - b[i] - carry : DoubleWord{a[i]} + b[i] + carry;
    carry = word >> 64 & 1;
#endif
    out[i] = static_cast<Word>(word);
  }
  return carry;
}

template <int n>
WORDS_INLINE Word add_words(Word* out, const Word* a, const Word* b) {
  return add_or_subtract<n, false>(out, a, b);
}

template <int n>
WORDS_INLINE Word subtract_words(Word* out, const Word* a, const Word* b) {
  return add_or_subtract<n, true>(out, a, b);
}

// out = a + b if the bit is set, else a; returns the carry.
template <int n>
WORDS_INLINE Word add_words_if(Word bit, Word* out, const Word* a, const Word* b) {
  const Word mask = opaque(-bit);
  Word masked[n];
  // Masking between the additions would cost them their carry flag.
  WORDS_UNROLL
  for (int i = 0; i < n; ++i) asm volatile("" : "=r"(masked[i]) : "0"(b[i] & mask));
  return add_words<n>(out, a, masked);
}

// out = top 2^(64 n) + a, less the modulus unless that would be negative.
template <int n>
WORDS_INLINE void subtract_if_possible(Word* out, const Word* a, Word top, const Word* modulus) {
  Word difference[n];
  const Word borrow = subtract_words<n>(difference, a, modulus);
  add_words_if<n>(borrow & ~top, out, difference, modulus);
}

// out = a + b mod p, for a and b below p.
template <int n>
WORDS_INLINE void add_modulo(Word* out, const Word* a, const Word* b, const Word* p) {
  Word sum[n];
  const Word carry = add_words<n>(sum, a, b);
  subtract_if_possible<n>(out, sum, carry, p);
}

template <int n>
WORDS_INLINE void subtract_modulo(Word* out, const Word* a, const Word* b, const Word* p) {
  Word difference[n];
  const Word borrow = subtract_words<n>(difference, a, b);
  add_words_if<n>(borrow, out, difference, p);
}

// Adds the terms of weight 2^(64 k) of a b, where a has n words and b has m.
template <int n, int m = n>
WORDS_INLINE void add_product_terms(Column& column, int k, const Word* a, const Word* b) {
  WORDS_UNROLL
  for (int i = k < m ? 0 : k - m + 1; i <= k && i < n; ++i) column.add_product(a[i], b[k - i]);
}

// Adds the terms of weight 2^(64 k) of a^2. It takes each product of two different words once: n (n + 1) / 2
// multiplications in all.
template <int n>
WORDS_INLINE void add_square_terms(Column& column, int k, const Word* a) {
  const int first = k < n ? 0 : k - n + 1;
  if (2 * first < k) {
    const DoubleWord product = DoubleWord{a[first]} * a[k - first];
    Column cross{static_cast<Word>(product), static_cast<Word>(product >> 64)};
    WORDS_UNROLL
    for (int i = first + 1; 2 * i < k; ++i) cross.add_product(a[i], a[k - i]);
    column.add(cross.low, cross.middle, cross.high);
    column.add(cross.low, cross.middle, cross.high);
  }
  if (k % 2 == 0) column.add_product(a[k / 2], a[k / 2]);
}

// t = the low words of a b, column by column (Comba).
template <int n, int m = n, int low = n + m>
WORDS_INLINE void multiply_words(Word* __restrict t, const Word* a, const Word* b) {
  Column column;
  WORDS_UNROLL
  for (int k = 0; k < low; ++k) {
    add_product_terms<n, m>(column, k, a, b);
    t[k] = column.shift_out();
  }
}

// t[0..2n) = a^2.
template <int n>
WORDS_INLINE void square_words(Word* __restrict t, const Word* a) {
  Column column;
  WORDS_UNROLL
  for (int k = 0; k < 2 * n; ++k) {
    add_square_terms<n>(column, k, a);
    t[k] = column.shift_out();
  }
}

// out = t / 2^(64 n) mod p, for t below 2^(64 n) p, where add_terms(column, k) adds t's terms of weight 2^(64 k).
// Product scanning, as in Koç, Acar and Kaliski, "Analyzing and comparing Montgomery multiplication algorithms":
// n^2 + n multiplications.
template <int n, class AddTerms>
WORDS_INLINE void montgomery_reduce(Word* out, const Word* p, Word minus_p_inverse, AddTerms add_terms) {
  Word m[n], high[n];
  Column column;
  WORDS_UNROLL
  for (int k = 0; k < 2 * n; ++k) {
    add_terms(column, k);
    WORDS_UNROLL
    for (int i = k < n ? 0 : k - n + 1; i < k && i < n; ++i) column.add_product(m[i], p[k - i]);
    if (k < n) {
      m[k] = column.low * minus_p_inverse;
      column.add_product(m[k], p[0]);
      column.shift_out();
    } else {
      high[k - n] = column.shift_out();
    }
  }
  subtract_if_possible<n>(out, high, column.low, p);
}

}  // namespace pkbench
