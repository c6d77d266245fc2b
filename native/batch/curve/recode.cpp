#include "batch/curve/recode.hpp"

#include <gmp.h>

#include <algorithm>

#include "batch/field/field.hpp"
#include "batch/support/scratch.hpp"
#include "field/words.hpp"

namespace pkbench::batch {
namespace {

// The scalar, or its residue if it may have more than `bits` bits.
Number read_scalar(Scalars scalars, std::size_t item, int bits, const Number& n) {
  const std::uint8_t* bytes = scalars.first + item * scalars.stride;
  Number k{};
  if (8 * scalars.size <= static_cast<std::size_t>(bits)) {
    read_words(k.word, Number::words, bytes, scalars.size);
    return k;
  }
  const mp_size_t n_words = (bit_size(n) + 63) / 64, words = std::max<mp_size_t>(n_words, (scalars.size + 7) / 8);
  const Scratch<Word> wide(words + mpn_sec_div_r_itch(words, n_words));
  read_words(wide, words, bytes, scalars.size);
  mpn_sec_div_r(wide, words, n.word, n_words, wide + words);
  std::copy_n(+wide, n_words, k.word);
  return k;
}

// k is odd, in two's complement. Each byte gets the next w bits of k / 2, and more above them.
void write_windows(Digits digits, std::size_t item, const Word* k) {
  const int w = digits.window;
  std::uint8_t* out = digits.first + item;
  for (int first = 0; first < digits.length; first += 8) {  // Eight windows are w bytes.
    const int word = first * w / 64, shift = first * w % 64 + 1;
    Word bits = k[word] >> shift | (word + 1 < Number::words ? k[word + 1] << (64 - shift) : 0);
    for (int left = std::min(8, digits.length - first); left > 0; --left, bits >>= w, out += digits.stride) {
      *out = static_cast<std::uint8_t>(bits);
    }
  }
}

// With b a window of k / 2 + 2^(w L - 1), its digit is 2 b + 1 - 2^w. A row at a time, so that vectors can do it.
void windows_to_digits(Digits digits, std::size_t count) {
  const std::uint8_t top_bit = 1 << (digits.window - 1);
  for (int i = 0; i < digits.length; ++i) {
    std::uint8_t* row = digits.first + i * digits.stride;
    const std::uint8_t when_negative = i + 1 < digits.length ? 0 : top_bit;
#pragma omp simd
    for (std::size_t item = 0; item < count; ++item) {
      const std::uint8_t negative = -((row[item] & top_bit) == when_negative);
      row[item] = ((row[item] ^ negative) & (top_bit - 1)) | (negative & 1 << digit_sign_bit);
    }
    std::fill(row + count, row + digits.stride, row[count - 1]);
  }
}

// floor(k g / 2^384), plus one if its parity is not the wanted one.
void round_with_parity(Word (&c)[3], const Number& k, const Word (&g)[4], Word parity) {
  Word product[9] = {};
  multiply_words<4>(product, k.word, g);
  const Word step[3] = {(product[6] ^ parity) & 1};
  add_words<3>(c, product + 6, step);
}

// t -= a b, modulo 2^192.
void subtract_product(Word* t, const Word (&a)[3], const Word (&b)[3]) {
  Word product[6];
  multiply_words<3>(product, a, b);
  subtract_words<3>(t, t, product);
}

}  // namespace

void recode(Digits digits, Scalars scalars, std::size_t count, const Number& n) {
  constexpr Number zero{};
  Number minus_n;
  subtract_words<Number::words>(minus_n.word, zero.word, n.word);
  for (std::size_t item = 0; item < count; ++item) {
    Number k = read_scalar(scalars, item, digits.window * digits.length, n);
    add_words_if<Number::words>(~k.word[0] & 1, k.word, k.word, minus_n.word);
    write_windows(digits, item, k.word);
  }
  windows_to_digits(digits, count);
}

void recode_secp256k1(Digits k1_digits, Digits k2_digits, Scalars scalars, std::size_t count, const Number& n) {
  // (a1, b1) and (a2, b2) span the pairs with a + b lambda = 0 mod n. All are odd but a2; b1 is negative.
  constexpr Word a1[3] = {0xe86c90e49284eb15, 0x3086d221a7d46bcd}, a2[3] = {0x57c1108d9d44cfd8, 0x14ca50f7a8e2f3f6, 1};
  constexpr Word b1[3] = {0x90ab8056f5401b3d, 0x1bbc8129fef177d7, ~Word{0}};
  const auto& b2 = a1;
  // 2^384 b2 / n and -2^384 b1 / n.
  constexpr Word g1[4] = {0xe893209a45dbb031, 0x3daa8a1471e8ca7f, 0xe86c90e49284eb15, 0x3086d221a7d46bcd};
  constexpr Word g2[4] = {0x1571b4ae8ac47f71, 0x221208ac9df506c6, 0x6f547fa90abfe4c4, 0xe4437ed6010e8828};

  for (std::size_t item = 0; item < count; ++item) {
    // (k1, k2) = (k, 0) - c1 (a1, b1) - c2 (a2, b2), for a nearby (c1, c2) that leaves both odd.
    Number k1 = read_scalar(scalars, item, 256, n), k2{};
    Word c1[3], c2[3];
    round_with_parity(c1, k1, g1, ~k1.word[0]);
    round_with_parity(c2, k1, g2, k1.word[0]);
    subtract_product(k1.word, c1, a1);
    subtract_product(k1.word, c2, a2);
    subtract_product(k2.word, c1, b1);
    subtract_product(k2.word, c2, b2);
    write_windows(k1_digits, item, k1.word);
    write_windows(k2_digits, item, k2.word);
  }
  windows_to_digits(k1_digits, count);
  windows_to_digits(k2_digits, count);
}

}  // namespace pkbench::batch
