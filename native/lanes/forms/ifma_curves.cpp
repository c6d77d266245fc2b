#include "lanes/vector/ifma.hpp"
// The lane code is written over the instructions above.
#include "lanes/curve/lane_kernel.hpp"

namespace pkbench::lanes {

CurveKernel* new_ifma_curve(const CurveConstants& curve) { return new_lane_curve(curve); }

}  // namespace pkbench::lanes
