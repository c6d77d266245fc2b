#include "batch/rsa/adx_integers.hpp"
#include "batch/rsa/kernel_on.hpp"

namespace pkbench::batch {

RsaKernel* new_adx_rsa(const RsaConstants& key) {
  const int bits = bit_size(key.crt ? key.p : key.n);
  if (3 * AdxIntegers::limbs_for(bits) > 4 * WordIntegers::limbs_for(bits)) return nullptr;
  return new RsaKernelOn<AdxIntegers>(key);
}

}  // namespace pkbench::batch
