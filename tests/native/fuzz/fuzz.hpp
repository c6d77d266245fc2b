#pragma once

#include <random>
#include <string>

namespace pkbench {

// Serves a request, and returns false if it is refused. Throws, or trips a sanitiser, on a fault.
//
// Two more fields stand for what the binary reads from elsewhere: `kernel` is the value of PKBENCH_KERNEL, and `turns`
// is what a worker sends on the socket of PKBENCH_TURNS.
bool is_answered(const std::string& text);

// Changes one value of a request, and leaves it JSON. Changes of bytes seldom get past the syntax.
std::string mutated(const std::string& text, const std::string& donor, std::mt19937& random);

}  // namespace pkbench
