// Modular arithmetic on 64-bit words for any CPU. An arithmetic is what WordField needs to know about one shape of
// prime: a value x is held as x 2^scale_bits mod p. Outputs may alias inputs.
#pragma once

#include "batch/support/number.hpp"

namespace pkbench::batch {
namespace {

// Addition on values in [0, p).
template <int n>
struct ReducedWords {
  static constexpr int words = n;

  explicit ReducedWords(const Number& modulus) : p(modulus) {}

  WORDS_INLINE void add(Word* out, const Word* a, const Word* b) const { add_modulo<n>(out, a, b, p.word); }
  WORDS_INLINE void sub(Word* out, const Word* a, const Word* b) const { subtract_modulo<n>(out, a, b, p.word); }
  void make_canonical(Word*) const {}

  Number p;
};

// Any odd modulus. A product takes 2 n^2 + n multiplications.
template <int n>
struct MontgomeryWords : ReducedWords<n> {
  static constexpr int scale_bits = 64 * n;
  static constexpr char name[] = "Montgomery reduction";
  static bool suits(const Number& p) { return bit_size(p) <= 64 * n; }

  explicit MontgomeryWords(const Number& modulus)
      : ReducedWords<n>(modulus), p_inverse(negated_inverse(modulus.word[0])) {}

  [[gnu::noinline]] void mul(Word* out, const Word* a, const Word* b) const {
    Word t[2 * n];
    multiply_words<n>(t, a, b);
    reduce(out, t);
  }

  [[gnu::noinline]] void sqr(Word* out, const Word* a) const {
    Word t[2 * n];
    square_words<n>(t, a);
    reduce(out, t);
  }

 private:
  WORDS_INLINE void reduce(Word* out, const Word* t) const {
    montgomery_reduce<n>(out, this->p.word, p_inverse, [t](Column& column, int k) { column.add(t[k], 0); });
  }

  Word p_inverse;
};

// 2^521 - 1: the bits of a product from 521 up are added to those below.
struct P521Words : ReducedWords<9> {
  static constexpr int scale_bits = 0;
  static constexpr char name[] = "folding reduction";
  static bool suits(const Number& p) { return bit_size(p) == 521 && bit_size(power_of_two(521, p)) == 1; }

  using ReducedWords::ReducedWords;

  [[gnu::noinline]] void mul(Word* out, const Word* a, const Word* b) const {
    Word t[18];
    multiply_words<9>(t, a, b);
    reduce(out, t);
  }

  [[gnu::noinline]] void sqr(Word* out, const Word* a) const {
    Word t[18];
    square_words<9>(t, a);
    reduce(out, t);
  }

 private:
  WORDS_INLINE void reduce(Word* out, Word* t) const {
    Word high[9];
    WORDS_UNROLL
    for (int i = 0; i < 9; ++i) high[i] = opaque(t[8 + i] >> 9 | t[9 + i] << 55);
    t[8] &= 511;
    add(out, t, high);
  }
};

}  // namespace
}  // namespace pkbench::batch
