#include "batch/vector/plain.hpp"
// The lane code is written over the instructions above.
#include "batch/rsa/kernel_on.hpp"
#include "batch/rsa/lane_integers.hpp"

namespace pkbench::batch {

RsaKernel* new_plain_rsa(const RsaConstants& key) { return new RsaKernelOn<LaneIntegers>(key); }

}  // namespace pkbench::batch
