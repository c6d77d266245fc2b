// One of the kernel's performance counters, over a command and all of its descendants, in user space only.
#pragma once

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace pkbench {

// Opens a counter, and returns its file descriptor or -1. Children inherit the counter, and their exec starts it, so
// our own work is left out.
inline int open_counter(std::uint32_t type, std::uint64_t config) {
  perf_event_attr event = {};
  event.size = sizeof event;
  event.type = type;
  event.config = config;
  event.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  event.disabled = event.inherit = event.enable_on_exec = event.exclude_kernel = event.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

// A counter's count, or 0 unless it counted throughout. It may have shared its register, or be for another kind of
// core.
inline std::uint64_t read_counter(int counter) {
  struct {
    std::uint64_t count, enabled_ns, running_ns;
  } result = {};
  const bool whole = read(counter, &result, sizeof result) == sizeof result && result.running_ns == result.enabled_ns;
  return whole ? result.count : 0;
}

}  // namespace pkbench
