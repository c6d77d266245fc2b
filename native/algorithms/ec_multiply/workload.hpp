#pragma once

#include "algorithms/benchmark.hpp"

namespace pkbench {

// An engine whose `multiply` takes scalars and points, or with a fixed base only scalars. Bases are finite, and one off
// the curve is an error. Benchmarks give bases of order n, and scalars in [1, n) or clamped ones on Curve25519. Known
// answers give scalars of any length, any fixed base, and bases outside the subgroup where there is a cofactor.
std::unique_ptr<Engine> make_multiply_engine(const Trial& trial, const Buffer& fixed_base);

std::unique_ptr<Workload> multiply_workload(const WorkloadSetup& setup);

}  // namespace pkbench
