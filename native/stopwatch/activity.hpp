// Whether a command computes on one thread, found by sampling its threads now and then. Wall time less CPU time
// could not tell: it also holds the time for which other programs, or other guests of a hypervisor, had the CPU.
#pragma once

#include <sys/types.h>

#include <ctime>

namespace pkbench {

class Activity {
 public:
  static constexpr timespec kPeriod = {.tv_sec = 0, .tv_nsec = 2'000'000};

  // Notes the states of a process's threads and of its descendants'. Call it once in each period.
  void sample(pid_t process);

  // About how long none of the command's threads, or its descendants', could run. Call it when all of them have been
  // reaped.
  long long waiting_ns() const;
  // Of the samples in which some thread could run, the share in which several could.
  long long parallel_percent() const { return parallel_ ? 100 * parallel_ / (serial_ + parallel_) : 0; }

 private:
  // Samples, by what they found. Blocked is a sleep in the kernel that no signal could end.
  long long serial_ = 0, parallel_ = 0, asleep_ = 0, blocked_ = 0;
};

}  // namespace pkbench
