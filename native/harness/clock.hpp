#pragma once

#include <cstdint>
#include <ctime>

namespace pkbench {

inline int64_t read_clock_ns(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

inline int64_t wall_ns() { return read_clock_ns(CLOCK_MONOTONIC); }

}  // namespace pkbench
