#pragma once

#include <sched.h>

#include <vector>

namespace pkbench {

// Which CPUs the threads of one rank may run on.
class Placement {
 public:
  // `cpus` are the usable ones, best first. If each worker can have its own it is pinned there; otherwise all share
  // the set. Without any, all share the inherited affinity. `rank` and `ranks` count those on this host.
  Placement(std::vector<int> cpus = {}, int threads = 1, int rank = 0, int ranks = 1);

  int threads() const { return threads_; }
  // There are more workers than CPUs, so one that spins keeps another from running.
  bool crowded() const { return crowded_; }

  cpu_set_t cpus_of(int thread) const;
  // Binds the calling thread.
  void bind(int thread) const;

 private:
  std::vector<int> cpus_;
  int threads_, first_worker_;
  bool crowded_, pinned_;
};

// The calling thread's affinity.
std::vector<int> allowed_cpus();

}  // namespace pkbench
