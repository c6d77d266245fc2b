// Other people's libraries, as implementations. docs/kernels.md lists the calls that each one is given.
#pragma once

#include "catalogue/implementations.hpp"

namespace pkbench::peers {

// All four, always; one that this build or CPU lacks says why.
std::vector<Implementation> all();

}  // namespace pkbench::peers
