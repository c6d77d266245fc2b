#include "lanes/vector/plain.hpp"
// The lane code is written over the instructions above.
#include "lanes/rsa/kernel_on.hpp"
#include "lanes/rsa/lane_integers.hpp"

namespace pkbench::lanes {

RsaKernel* new_plain_rsa(const RsaConstants& key) { return new RsaKernelOn<LaneIntegers>(key); }

}  // namespace pkbench::lanes
