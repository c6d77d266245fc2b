#pragma once

#include "harness/workload.hpp"

namespace pkbench {

// SHA-256 over a phase's whole output, item by item as the phase presents it, and up to `item_bytes` of each.
Buffer digest_of(const Phase& phase, const Batch& batch, size_t item_bytes = SIZE_MAX);

}  // namespace pkbench
