// What the kernel interfaces define out of line, so that no vector file holds a copy that the linker could share.
#include <bit>

#include "batch/curve/kernel.hpp"
#include "batch/rsa/kernel.hpp"
#include "support/integers.hpp"

namespace pkbench::batch {

FixedBase::FixedBase() = default;
FixedBase::~FixedBase() = default;

CurveKernel::CurveKernel(int lane_count, int limb_count, int bits, const char* reduction_name)
    : lanes(lane_count), limbs(limb_count), limb_bits(bits), reduction(reduction_name) {}
CurveKernel::~CurveKernel() = default;

RsaKernel::RsaKernel(int lane_count, const char* name) : lanes(lane_count), arithmetic(name) {}
RsaKernel::~RsaKernel() = default;

int bit_size(BigNumber x) {
  for (std::size_t i = 0; i < x.size; ++i) {
    if (x.bytes[i]) return static_cast<int>(8 * (x.size - i - 1) + std::bit_width(x.bytes[i]));
  }
  return 0;
}

void shift_left_mod(std::uint8_t* out, BigNumber x, int bits, BigNumber modulus) {
  const mpz_class shifted = to_integer({x.bytes, x.size}) << bits;
  write_integer(shifted % to_integer({modulus.bytes, modulus.size}), {out, modulus.size});
}

}  // namespace pkbench::batch
