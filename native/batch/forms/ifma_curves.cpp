#include "batch/vector/ifma.hpp"
// The lane code is written over the instructions above.
#include "batch/curve/lane_kernel.hpp"

namespace pkbench::batch {

CurveKernel* new_ifma_curve(const CurveConstants& curve) { return new_lane_curve(curve); }

}  // namespace pkbench::batch
