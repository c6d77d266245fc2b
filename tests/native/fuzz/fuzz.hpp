#pragma once

#include <random>
#include <string>

namespace pkbench {

// False if the request is refused. Throws, or trips a sanitiser, on a fault.
bool is_answered(const std::string& text);

// Changes one value of a request, and leaves it JSON. Changes of bytes seldom get past the syntax.
std::string mutated(const std::string& text, const std::string& donor, std::mt19937& random);

}  // namespace pkbench
