#pragma once

#include "algorithms/benchmark.hpp"

namespace pkbench {

Key seeded_elgamal_key(const Trial& trial, uint64_t seed);
std::unique_ptr<Workload> elgamal_workload(const WorkloadSetup& setup);

}  // namespace pkbench
