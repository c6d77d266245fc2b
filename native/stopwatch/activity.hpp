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

  // About how long none of its threads, or its descendants', could run. Call it when all of them have been reaped.
  long long waiting_ns() const;
  // Of the looks at which some thread could run, the share at which several could.
  long long parallel_percent() const { return parallel_ ? 100 * parallel_ / (serial_ + parallel_) : 0; }

 private:
  // Looks, by what they found. Blocked is a sleep in the kernel that no signal could end.
  long long serial_ = 0, parallel_ = 0, asleep_ = 0, blocked_ = 0;
};

}  // namespace pkbench
