#pragma once

#include "algorithms/shared/scheme.hpp"

namespace pkbench {

Scheme ecdh_scheme(const Case& chosen);
std::unique_ptr<Workload> ecdh_workload(const WorkloadSetup& setup);

}  // namespace pkbench
