// The batch kernels as engines. On curves, `tuned` and the automatic method of `portable` differ only in whether they
// may use vector lanes.
#pragma once

#include "schemes/elgamal.hpp"
#include "schemes/multiply.hpp"
#include "schemes/rsa.hpp"

namespace pkbench::batch {

enum class Vectors { never, if_present };

std::unique_ptr<MultiplyEngine> make_multiply(const MultiplySetup& setup, Vectors vectors);
std::unique_ptr<ElGamalEngine> make_elgamal(const ElGamalSetup& setup, Vectors vectors);

// For `tuned` alone: the RSA of `portable` is also the baseline of its splits.
std::unique_ptr<RsaEngine> make_rsa(const RsaSetup& setup);

}  // namespace pkbench::batch
