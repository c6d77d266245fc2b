// Facts about the machine that the binary runs on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "parallel/team.hpp"

namespace pkbench {

std::string host_name();
size_t memory_bytes();
// The most memory that this process has had resident.
size_t peak_memory_bytes();

// The versions of the GMP and OpenSSL that this process has loaded, and of the MPI that it was built on.
std::map<std::string, std::string> library_versions();

// This CPU's instruction set extensions that a kernel could use.
std::vector<std::string> cpu_extensions();

// One 256-bit modular product on GMP, as a yardstick for time estimates. Takes a few milliseconds.
double reference_ns();

// How many distinct threads a team really has, and the CPUs that they may run on.
struct ObservedThreads {
  size_t count;
  std::vector<int> cpus;
};
ObservedThreads observe_threads(Team& team);

}  // namespace pkbench
