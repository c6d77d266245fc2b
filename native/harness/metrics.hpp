#pragma once

#include <map>
#include <string>

namespace pkbench {

// Measured values, by the names that the `phase` event and the backend's registry give them.
using Metrics = std::map<std::string, double>;

}  // namespace pkbench
