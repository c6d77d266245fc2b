#pragma once

#include <optional>

#include "support/integers.hpp"

namespace pkbench {

// The even root of a value in [0, p), modulo an odd prime p, if it has one.
std::optional<mpz_class> even_square_root(const mpz_class& value, const mpz_class& p);

}  // namespace pkbench
