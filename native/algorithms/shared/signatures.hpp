// What all signature algorithms share: each signs seeded messages with the working key, and verifies the result.
#pragma once

#include "algorithms/shared/scheme.hpp"

namespace pkbench {

// Adds the phases `sign` and `verify`, and every axis but the size's, which the caller adds first.
void declare_as_signature(Algorithm& algorithm);
void add_signature_operations(Scheme& scheme, size_t signature_bytes);

enum class Signing { randomised, deterministic };
std::unique_ptr<Workload> signature_workload(const WorkloadSetup& setup, Scheme scheme, Signing signing);

template <Scheme (*scheme_of)(const Case&), Signing signing = Signing::randomised>
std::unique_ptr<Workload> signature_workload(const WorkloadSetup& setup) {
  return signature_workload(setup, scheme_of(setup.chosen), signing);
}

}  // namespace pkbench
