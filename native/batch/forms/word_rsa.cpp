#include <stdexcept>

#include "batch/rsa/kernel_on.hpp"
#include "batch/rsa/word_integers.hpp"

namespace pkbench::batch {

RsaKernel* new_word_rsa(const RsaConstants& key) {
  const int n = WordIntegers::limbs_for(bit_size(key.n));
  if (mpn_sec_mul_itch(n, n) != 0 || mpn_sec_sqr_itch(n) != 0) {
    throw std::runtime_error("this version of GMP needs scratch space for its side-channel-silent products");
  }
  return new RsaKernelOn<WordIntegers>(key);
}

}  // namespace pkbench::batch
