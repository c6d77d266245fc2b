// The instructions of ifma.hpp in plain C++, one for one, so that the lane code can be tested on any CPU. Like the
// instructions, these neither branch on a lane's value nor use it as an address.
#pragma once

#include "batch/support/number.hpp"

// This form is for tests, so a short build matters more than its speed.
#define LANES_UNROLL _Pragma("GCC unroll 1")
#define LANES_INLINE inline

namespace pkbench::batch {

// How many multiply-add instructions this thread's plain lanes have stood in for.
extern thread_local constinit std::uint64_t plain_multiply_adds;

namespace {

struct Instructions {
  struct Register {
    Word lane[8];
  };
  using In = const Register&;

  static Register broadcast(Word x) {
    return each([&](int) { return x; });
  }
  static Register load(const Word* from) {
    return each([&](int i) { return from[i]; });
  }
  static Register load_bytes(const std::uint8_t* from) {
    return each([&](int i) { return Word{from[i]}; });
  }
  static void store(Word* to, In a) {
    for (int i = 0; i < 8; ++i) to[i] = a.lane[i];
  }

  static Register add(In a, In b) {
    return each([&](int i) { return a.lane[i] + b.lane[i]; });
  }
  static Register subtract(In a, In b) {
    return each([&](int i) { return a.lane[i] - b.lane[i]; });
  }
  static Register bit_and(In a, In b) {
    return each([&](int i) { return a.lane[i] & b.lane[i]; });
  }
  static Register shift_left(In a, int bits) {
    return each([&](int i) { return a.lane[i] << bits; });
  }
  // An arithmetic shift, which keeps the sign.
  static Register shift_right(In a, int bits) {
    return each([&](int i) { return static_cast<Word>(static_cast<long>(a.lane[i]) >> bits); });
  }

  // Adds the low or the high 52 bits of the product of the low 52 bits of a and b.
  static Register add_low(In sum, In a, In b) {
    ++plain_multiply_adds;
    return each([&](int i) { return sum.lane[i] + low52(a.lane[i] * b.lane[i]); });
  }
  static Register add_high(In sum, In a, In b) {
    ++plain_multiply_adds;
    return each([&](int i) { return sum.lane[i] + Word(DoubleWord{a.lane[i] << 12} * low52(b.lane[i]) >> 64); });
  }

  static std::uint8_t equal(In a, In b) {
    Word mask = 0;
    for (int i = 0; i < 8; ++i) mask |= is_zero(a.lane[i] ^ b.lane[i]) << i;
    return static_cast<std::uint8_t>(mask);
  }
  static Register select(std::uint8_t mask, In set, In clear) {
    return each([&](int i) { return choose(mask >> i & 1, set.lane[i], clear.lane[i]); });
  }
  // Each lane takes the entry of (low, high) that the low four bits of its index name.
  static Register permute(In index, In low, In high) {
    return each([&](int i) {
      Word entries[8];
      for (int j = 0; j < 8; ++j) entries[j] = choose(index.lane[i] >> 3 & 1, high.lane[j], low.lane[j]);
      for (int bit = 2; bit >= 0; --bit) {
        for (int j = 0; j < 1 << bit; ++j) {
          entries[j] = choose(index.lane[i] >> bit & 1, entries[j + (1 << bit)], entries[j]);
        }
      }
      return entries[0];
    });
  }

 private:
  template <class Lane>
  static Register each(Lane lane) {
    Register result;
    for (int i = 0; i < 8; ++i) result.lane[i] = lane(i);
    return result;
  }
  static Word low52(Word x) { return x << 12 >> 12; }
  static Word is_zero(Word x) { return ~(x | -x) >> 63; }
  static Word choose(Word bit, Word set, Word clear) { return clear ^ ((set ^ clear) & -bit); }
};

}  // namespace
}  // namespace pkbench::batch
