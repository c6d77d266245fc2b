#include "batch/vector/avx2.hpp"
// The lane code is written over the instructions above.
#include "batch/curve/kernel_on.hpp"
#include "batch/field/narrow_field.hpp"

namespace pkbench::batch {

CurveKernel* new_avx2_curve(const CurveConstants& curve) {
  return new_kernel_on_first<NarrowField<NarrowP256>, NarrowField<NarrowSecp256k1>, NarrowField<NarrowCurve25519>,
                             NarrowField<NarrowP384>, NarrowField<NarrowP521>>(curve);
}

}  // namespace pkbench::batch
