// How a thread waits for another without burning a core that a third one needs.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <thread>

namespace pkbench {

// Data that different threads write stays this far apart: two cache lines, since CPUs fetch them in pairs.
inline constexpr size_t kNoSharing = 128;

inline void relax_cpu() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Spins until ready(), and returns false if it gives up. It lasts longer than a sleeper takes to wake, or two threads
// could keep putting each other to sleep.
template <class Ready>
bool spin_until(Ready ready) {
  using namespace std::chrono;
  constexpr int kSpinsPerClockReading = 128;
  for (auto deadline = steady_clock::time_point::max();;) {
    for (int spin = 0; spin < kSpinsPerClockReading; ++spin) {
      if (ready()) return true;
      relax_cpu();
    }
    const auto now = steady_clock::now();
    if (now > deadline) return false;
    deadline = std::min(deadline, now + 100us);
  }
}

// Yielding is the quickest way to pass a core among threads in lockstep. But a busy thread that gets the core keeps it
// for a whole time slice, whereas a sleeper that wakes takes it back. So after one slow yield, this declines for a
// while.
inline bool try_yield() {
  using namespace std::chrono;
  thread_local steady_clock::time_point declines_until;
  const auto start = steady_clock::now();
  if (start < declines_until) return false;
  std::this_thread::yield();
  const auto end = steady_clock::now();
  if (end - start > 1ms) declines_until = end + 30ms;
  return true;
}

// Spins for some microseconds unless the CPUs are crowded, then offers its core to others for a while.
// Returns whether ready() came true; if not, the caller should sleep.
template <class Ready>
bool wait_briefly(bool crowded, Ready ready) {
  constexpr int kYields = 200;
  if (!crowded && spin_until(ready)) return true;
  for (int yield = 0; yield < kYields; ++yield) {
    if (ready()) return true;
    if (!try_yield()) break;
  }
  return false;
}

// Waits for a condition that nobody signals, by polling it.
template <class Ready>
void poll_until(bool crowded, Ready ready) {
  if (wait_briefly(crowded, ready)) return;
  while (!ready()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

}  // namespace pkbench
