#include "parallel/placement.hpp"

#include <system_error>

#include "support/errors.hpp"

namespace pkbench {

Placement::Placement(std::vector<int> cpus, int threads, int rank, int ranks)
    : cpus_(cpus.empty() ? allowed_cpus() : cpus),
      threads_(threads),
      first_worker_(rank * threads),
      crowded_(threads * ranks > std::ssize(cpus_)),
      pinned_(!cpus.empty() && !crowded_) {}

cpu_set_t Placement::cpus_of(int thread) const {
  cpu_set_t set;
  CPU_ZERO(&set);
  if (pinned_) {
    CPU_SET(cpus_[first_worker_ + thread], &set);
  } else {
    for (const int cpu : cpus_) CPU_SET(cpu, &set);
  }
  return set;
}

void Placement::bind(int thread) const {
  const cpu_set_t set = cpus_of(thread);
  if (sched_setaffinity(0, sizeof set, &set) != 0) throw BadRequest("hosts.cpus: must be CPUs that this host allows");
}

std::vector<int> allowed_cpus() {
  cpu_set_t set;
  if (sched_getaffinity(0, sizeof set, &set) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the CPU affinity");
  }
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(cpu);
  }
  return cpus;
}

}  // namespace pkbench
