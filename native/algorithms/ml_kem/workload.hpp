#pragma once

#include "algorithms/shared/scheme.hpp"

namespace pkbench {

Scheme ml_kem_scheme(const Case& chosen);
std::unique_ptr<Workload> ml_kem_workload(const WorkloadSetup& setup);

}  // namespace pkbench
