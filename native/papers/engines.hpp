// Engines put together from the papers' options: all of `textbook`, and `portable` once an option is named.
#pragma once

#include "schemes/elgamal.hpp"
#include "schemes/multiply.hpp"
#include "schemes/rsa.hpp"

namespace pkbench {

MultiplyFactory papers_multiply;
ElGamalFactory papers_elgamal;

// Square-and-multiply with a division after each product.
RsaFactory textbook_rsa;
// GMP's sliding windows on Montgomery products.
RsaFactory portable_rsa;

// Whether an EC case leaves every one of the papers' options to the implementation.
bool leaves_all_to_auto(const Case& chosen);

}  // namespace pkbench
