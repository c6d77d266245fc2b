#pragma once

#include "algorithms/benchmark.hpp"

namespace pkbench {

// Each item is one field or point operation. Converting would cost more than the operation does, so operands and
// results stay in the arithmetic's own form while the clock runs.
std::unique_ptr<Workload> single_operation_workload(const WorkloadSetup& setup);

}  // namespace pkbench
