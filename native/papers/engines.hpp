// Engines put together from the papers' options: all of `textbook`, and `portable` once an option is named.
#pragma once

#include "engine/engine.hpp"

namespace pkbench {

EngineFactory papers_multiply;
EngineFactory papers_elgamal;

// Square-and-multiply with a division after each product.
EngineFactory textbook_rsa;
// GMP's sliding windows on Montgomery products.
EngineFactory portable_rsa;

// Whether an EC case leaves every one of the papers' options to the implementation.
bool leaves_all_to_auto(const Case& chosen);

}  // namespace pkbench
