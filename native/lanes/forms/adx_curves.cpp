#include "lanes/curve/kernel_on.hpp"
#include "lanes/field/adx_arithmetic.hpp"
#include "lanes/field/shuffled_row.hpp"
#include "lanes/field/word_field.hpp"

namespace pkbench::lanes {

CurveKernel* new_adx_curve(const CurveConstants& curve) {
  return new_kernel_on_first<WordField<P256Adx, ShuffledRow>, WordField<FoldingAdx, ShuffledRow>>(curve);
}

}  // namespace pkbench::lanes
