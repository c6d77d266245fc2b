#include "batch/curve/kernel_on.hpp"
#include "batch/field/word_arithmetic.hpp"
#include "batch/field/word_field.hpp"

namespace pkbench::batch {

CurveKernel* new_word_curve(const CurveConstants& curve) {
  return new_kernel_on_first<WordField<MontgomeryWords<1>>, WordField<MontgomeryWords<2>>,
                             WordField<MontgomeryWords<3>>, WordField<MontgomeryWords<4>>,
                             WordField<MontgomeryWords<6>>, WordField<MontgomeryWords<8>>, WordField<P521Words>>(curve);
}

}  // namespace pkbench::batch
