#include "batch/vector/avx2.hpp"
// The lane code is written over the instructions above.
#include "batch/rsa/kernel_on.hpp"
#include "batch/rsa/narrow_integers.hpp"

namespace pkbench::batch {

RsaKernel* new_avx2_rsa(const RsaConstants& key) { return new RsaKernelOn<NarrowIntegers>(key); }

}  // namespace pkbench::batch
