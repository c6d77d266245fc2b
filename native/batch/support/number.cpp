#include "batch/support/number.hpp"

#include <gmp.h>

#include <bit>
#include <cstring>
#include <vector>

#include "field/limbs.hpp"

namespace pkbench::batch {

void read_words(Word* words, std::size_t count, const std::uint8_t* bytes, std::size_t size) {
  for (std::size_t i = 0; i < count; ++i) {
    Word word = 0;
    if (size >= sizeof(Word)) {
      size -= sizeof(Word);
      std::memcpy(&word, bytes + size, sizeof(Word));
      word = swap_if_little_endian(word);
    } else {
      for (; size > 0; --size) word = word << 8 | *bytes++;
    }
    words[i] = word;
  }
}

void write_words(std::uint8_t* bytes, std::size_t size, const Word* words) {
  for (; size >= sizeof(Word); size -= sizeof(Word)) {
    const Word word = swap_if_little_endian(*words++);
    std::memcpy(bytes + size - sizeof(Word), &word, sizeof(Word));
  }
  for (std::size_t i = 0; i < size; ++i) bytes[size - 1 - i] = static_cast<std::uint8_t>(*words >> 8 * i);
}

int bit_size(const Number& x) {
  int top = Number::words - 1;
  while (top > 0 && x.word[top] == 0) --top;
  return 64 * top + static_cast<int>(std::bit_width(x.word[top]));
}

bool is_less(const Number& a, const Number& b) { return mpn_cmp(a.word, b.word, Number::words) < 0; }

bool is_equal(const Number& a, const Number& b) { return mpn_cmp(a.word, b.word, Number::words) == 0; }

Number power_of_two(int exponent, const Number& modulus) {
  const int words = (bit_size(modulus) + 63) / 64;
  std::vector<Word> power(exponent / 64 + words), quotient(power.size());
  power[exponent / 64] = Word{1} << exponent % 64;
  Number remainder{};
  mpn_tdiv_qr(quotient.data(), remainder.word, 0, power.data(), std::ssize(power), modulus.word, words);
  return remainder;
}

Number multiple_below_power_of_two(int exponent, const Number& modulus) {
  Number multiple{};
  multiple.word[exponent / 64] = Word{1} << exponent % 64;
  mpn_sub_n(multiple.word, multiple.word, power_of_two(exponent, modulus).word, Number::words);
  return multiple;
}

Word negated_inverse(Word odd) {
  Word inverse = odd;  // Right to three bits; each Newton step doubles that.
  for (int step = 0; step < 5; ++step) inverse *= 2 - odd * inverse;
  return -inverse;
}

}  // namespace pkbench::batch
