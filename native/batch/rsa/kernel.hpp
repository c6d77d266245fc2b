// The batch RSA kernels, as the rest of the program sees them. Plain types only: the vector files include this.
#pragma once

#include "batch/support/number.hpp"

namespace pkbench::batch {

// A big-endian integer of any size, in memory that somebody else owns.
struct BigNumber {
  const std::uint8_t* bytes;
  std::size_t size;
};

// Set-up arithmetic, in variable time. `out` has the modulus's size.
int bit_size(BigNumber x);
void shift_left_mod(std::uint8_t* out, BigNumber x, int bits, BigNumber modulus);

// n is odd. d, dp and dq are below n, p and q. Without `crt`, only n, e and d are read. All of them outlive the
// kernel.
struct RsaConstants {
  BigNumber n, e, d, p, q, dp, dq, q_inverse;
  bool crt;
};

// Items are numbers below n, back to back, each of n's size. Any number of threads may call at once. No branch or
// address depends on an item or a private exponent.
struct RsaKernel {
  RsaKernel(int lanes, const char* arithmetic);
  virtual ~RsaKernel();
  virtual void encrypt(std::uint8_t* out, const std::uint8_t* in, std::size_t count) const = 0;
  virtual void decrypt(std::uint8_t* out, const std::uint8_t* in, std::size_t count) const = 0;

  const int lanes;
  const char* const arithmetic;
};

// Up to this size of modulus, a wide limb's twelve spare bits hold the sums of a product and its reduction.
constexpr int max_lane_rsa_bits = 16384;

// A kernel in each form of the arithmetic. The caller owns the result, and must know that the CPU has the instructions.
// new_adx_rsa gives null for a key that would fill too little of its blocks.
RsaKernel* new_word_rsa(const RsaConstants& key);
RsaKernel* new_adx_rsa(const RsaConstants& key);
RsaKernel* new_avx2_rsa(const RsaConstants& key);
RsaKernel* new_ifma_rsa(const RsaConstants& key);
RsaKernel* new_plain_rsa(const RsaConstants& key);

}  // namespace pkbench::batch
