#pragma once

#include <sched.h>

#include <array>
#include <vector>

namespace pkbench {

// A set of CPUs as large as Linux allows. A plain cpu_set_t holds 1,024, and larger machines refuse to fill it.
class CpuSet {
 public:
  static constexpr int kCapacity = 8192;
  static constexpr size_t kBytes = kCapacity / 8;

  void add(int cpu) { CPU_SET_S(cpu, kBytes, data()); }
  std::vector<int> members() const;
  cpu_set_t* data() { return parts_.data(); }
  const cpu_set_t* data() const { return parts_.data(); }

 private:
  std::array<cpu_set_t, kCapacity / CPU_SETSIZE> parts_{};
};

// Which CPUs the threads of one rank may run on.
class Placement {
 public:
  // `cpus` are the usable ones, best first. If each worker can have its own it is pinned there; otherwise all share
  // the set. Without any, all share the inherited affinity. `rank` and `ranks` count those on this host.
  Placement(std::vector<int> cpus = {}, int threads = 1, int rank = 0, int ranks = 1);

  int threads() const { return threads_; }
  // There are more workers than CPUs, so one that spins keeps another from running.
  bool crowded() const { return crowded_; }

  CpuSet cpus_of(int thread) const;
  // Confines the calling thread to the CPUs of this thread number.
  void bind(int thread) const;

 private:
  std::vector<int> cpus_;
  int threads_, first_worker_;
  bool crowded_, pinned_;
};

// The calling thread's affinity.
std::vector<int> allowed_cpus();

}  // namespace pkbench
