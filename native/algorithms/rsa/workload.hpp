#pragma once

#include "algorithms/benchmark.hpp"

namespace pkbench {

std::unique_ptr<Workload> rsa_workload(const WorkloadSetup& setup);

}  // namespace pkbench
