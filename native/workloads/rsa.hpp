#pragma once

#include "workloads/workload.hpp"

namespace pkbench {

RsaKey to_rsa_key(const Key& key);

// The engine of the case's implementation.
std::unique_ptr<RsaEngine> make_rsa_engine(const RsaKey& key, const Options& options);

}  // namespace pkbench
