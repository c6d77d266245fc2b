// Scalars as signed odd digits (Joye and Tunstall, "Exponent recoding and regular exponentiation algorithms"), in
// constant time.
//
// An odd k with |k| < 2^(w L) is the sum of L terms d 2^(w i), each d odd with |d| < 2^w. No digit is zero, so every
// scalar takes the same additions and none of them meets infinity. An even k is replaced by k - n.
#pragma once

#include "batch/curve/kernel.hpp"

namespace pkbench::batch {

// Digit i of item j is the byte first[i * stride + j]: (|d| - 1) / 2, with digit_sign_bit set if d is negative.
// Items from the batch's count up to the stride repeat the last one, to fill the lanes.
struct Digits {
  std::uint8_t* first;
  std::size_t stride;
  int window, length;  // w, at most 8, and L.
};

// Writes the scalars' digits. L must be ceil(bits of n / w).
void recode(Digits digits, Scalars scalars, std::size_t count, const Number& n);

// On secp256k1, (x, y) -> (beta x, y) multiplies a point by a constant lambda. That halves the doublings, given
// k = k1 + k2 lambda mod n with both parts odd and below 2^129 in size (Gallant, Lambert and Vanstone, 2001).
constexpr int secp256k1_half_bits = 129;
constexpr Number secp256k1_beta{{0xc1396c28719501ee, 0x9cf0497512f58995, 0x6e64479eac3434e9, 0x7ae96a2b657c0710}};
void recode_secp256k1(Digits k1, Digits k2, Scalars scalars, std::size_t count, const Number& n);

}  // namespace pkbench::batch
