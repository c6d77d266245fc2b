#include "batch/vector/plain.hpp"
// The lane code is written over the instructions above.
#include "batch/curve/lane_kernel.hpp"

namespace pkbench::batch {

thread_local constinit std::uint64_t plain_multiply_adds = 0;

CurveKernel* new_plain_curve(const CurveConstants& curve) { return new_lane_curve(curve); }

}  // namespace pkbench::batch
