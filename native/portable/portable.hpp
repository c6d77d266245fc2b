// `portable` with every option on auto: the whole computation compiled for one width of field.
#pragma once

#include "schemes/elgamal.hpp"
#include "schemes/multiply.hpp"

namespace pkbench {

MultiplyFactory portable_multiply;
ElGamalFactory portable_elgamal;

}  // namespace pkbench
