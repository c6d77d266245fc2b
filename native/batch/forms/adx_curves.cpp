#include "batch/curve/kernel_on.hpp"
#include "batch/field/adx_arithmetic.hpp"
#include "batch/field/shuffled_row.hpp"
#include "batch/field/word_field.hpp"

namespace pkbench::batch {

CurveKernel* new_adx_curve(const CurveConstants& curve) {
  return new_kernel_on_first<WordField<P256Adx, ShuffledRow>, WordField<FoldingAdx, ShuffledRow>>(curve);
}

}  // namespace pkbench::batch
