// A quick check of a lane kernel before it is timed. Vector code that a compiler or a CPU gets wrong must end the
// run, not yield a figure. Each throws std::runtime_error on a wrong answer.
#pragma once

#include "batch/forms.hpp"

namespace pkbench::batch {

// Both kinds of multiplication in every lane, against (n - 1) G = -G and against the word kernel.
void check_curve_kernel(const CurveKernel& kernel, const CurveKernel& word_kernel, const Curve& curve);

// Both operations in every lane, on a fixed key, against GMP.
void check_rsa_kernel(const Form& form);

}  // namespace pkbench::batch
