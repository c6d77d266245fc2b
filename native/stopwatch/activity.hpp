// Whether a command computes on one thread, found by looking at its threads now and then. Wall time less CPU time
// could not tell: it also holds the time for which other programs, or other guests of a hypervisor, had the CPU.
#pragma once

#include <sys/types.h>

#include <ctime>

namespace pkbench {

class Activity {
 public:
  static constexpr timespec kPeriod = {.tv_sec = 0, .tv_nsec = 2'000'000};

  // Call it once in each period.
  void look_at(pid_t process);

  // About how long none of its threads, or its descendants', could run.
  long long waiting_ns() const { return looks_[0] * kPeriod.tv_nsec; }
  // Of the looks at which some thread could run, the share at which several could.
  long long parallel_percent() const { return looks_[2] ? 100 * looks_[2] / (looks_[1] + looks_[2]) : 0; }

 private:
  // By the number of threads that could run: none, one, more.
  long long looks_[3] = {};
};

}  // namespace pkbench
