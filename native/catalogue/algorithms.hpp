#pragma once

#include "catalogue/catalogue.hpp"

namespace pkbench {

inline constexpr int64_t kMaxMessageLength = 1 << 24;

Algorithm ec_elgamal_algorithm();
Algorithm rsa_algorithm();
Algorithm ec_multiply_algorithm();

}  // namespace pkbench
