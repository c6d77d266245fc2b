// Engines put together from the papers' options: all of `textbook`, and `portable` once an option is named.
#pragma once

#include <functional>

#include "engine/engine.hpp"
#include "support/integers.hpp"

namespace pkbench {

EngineFactory papers_multiply;
EngineFactory papers_elgamal;

// Raises a base to one exponent modulo one number. Both are known when a key is loaded.
using Power = std::function<mpz_class(const mpz_class& base)>;
using PowerFactory = Power(const mpz_class& exponent, const mpz_class& modulus, bool secret);

// RSA one item at a time, with the splits of a single operation.
std::unique_ptr<Engine> papers_rsa(const EngineSetup& setup, EngineInfo info, PowerFactory* make_power);
// papers_rsa by square-and-multiply, with a division after each product.
EngineFactory textbook_rsa;

// Whether an EC case leaves every one of the papers' options to the implementation.
bool leaves_all_to_auto(const Case& chosen);

}  // namespace pkbench
