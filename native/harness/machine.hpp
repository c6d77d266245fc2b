// Facts about the machine that the binary runs on.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "parallel/team.hpp"

namespace pkbench {

std::string host_name();
size_t memory_bytes();
// The most that this process has had resident.
size_t peak_memory_bytes();

// Of those that this process has loaded, and of the MPI that it was built on.
std::map<std::string, std::string> library_versions();

// Those that a kernel could use.
std::vector<std::string> cpu_extensions();

// One 256-bit modular product on GMP, as a yardstick for time estimates. Takes a few milliseconds.
double reference_ns();

// What the team's threads say of themselves.
struct Roll {
  size_t threads;
  std::vector<int> cpus;
};
Roll call_roll(Team& team);

}  // namespace pkbench
