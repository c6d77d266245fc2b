#include "parallel/placement.hpp"

#include <system_error>

#include "support/errors.hpp"

namespace pkbench {

std::vector<int> CpuSet::members() const {
  std::vector<int> cpus;
  for (int cpu = 0, count = CPU_COUNT_S(kBytes, data()); std::ssize(cpus) < count; ++cpu) {
    if (CPU_ISSET_S(cpu, kBytes, data())) cpus.push_back(cpu);
  }
  return cpus;
}

Placement::Placement(std::vector<int> cpus, int threads, int rank, int ranks)
    : cpus_(cpus.empty() ? allowed_cpus() : cpus),
      threads_(threads),
      first_worker_(rank * threads),
      crowded_(threads * ranks > std::ssize(cpus_)),
      pinned_(!cpus.empty() && !crowded_) {}

CpuSet Placement::cpus_of(int thread) const {
  CpuSet set;
  if (pinned_) {
    set.add(cpus_[first_worker_ + thread]);
  } else {
    for (const int cpu : cpus_) set.add(cpu);
  }
  return set;
}

void Placement::bind(int thread) const {
  if (sched_setaffinity(0, CpuSet::kBytes, cpus_of(thread).data()) != 0) {
    throw BadRequest("hosts.cpus: must be CPUs that this host allows");
  }
}

std::vector<int> allowed_cpus() {
  CpuSet set;
  if (sched_getaffinity(0, CpuSet::kBytes, set.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot read the CPU affinity");
  }
  return set.members();
}

}  // namespace pkbench
