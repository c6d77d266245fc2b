// The plain numbers that cross between the kernels and the rest of the program.
#pragma once

#include <cstddef>
#include <cstdint>

#include "field/words.hpp"

namespace pkbench::batch {

__extension__ typedef __int128 SignedDoubleWord;

// One bit for each lane, the first lane lowest. Bits past the last lane mean nothing.
using Mask = unsigned;

// A non-negative integer as wide as the widest field, least significant word first.
struct Number {
  static constexpr int words = 9;
  Word word[words];
};

// From and to big-endian bytes. `count` words must hold `size` bytes.
void read_words(Word* words, std::size_t count, const std::uint8_t* bytes, std::size_t size);
void write_words(std::uint8_t* bytes, std::size_t size, const Word* words);

// The next five functions are for public values only, since their time depends on them.
int bit_size(const Number& x);
bool is_less(const Number& a, const Number& b);
bool is_equal(const Number& a, const Number& b);
Number power_of_two(int exponent, const Number& modulus);
// The largest multiple of the modulus up to 2^exponent.
Number multiple_below_power_of_two(int exponent, const Number& modulus);

// -1 / odd mod 2^64, the constant of Montgomery reduction.
Word negated_inverse(Word odd);

// 1 / x mod an odd prime, for x in [1, prime). Constant time in x.
Number inverse(const Number& x, const Number& prime);

}  // namespace pkbench::batch
