#pragma once

#include "harness/workload.hpp"

namespace pkbench {

// SHA-256 over a phase's whole output, item by item as the phase presents it.
Buffer digest_of(const Phase& phase, const Batch& batch);

}  // namespace pkbench
