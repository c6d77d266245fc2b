// How a thread waits for another without burning a core that a third one needs.
#pragma once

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

// Spins for some microseconds unless the CPUs are crowded, then offers its core to others for a while.
// Returns whether ready() came true; if not, the caller should sleep.
template <class Ready>
bool wait_briefly(bool crowded, Ready ready) {
  constexpr int kSpins = 500, kYields = 200;
  for (int spin = 0; spin < (crowded ? 0 : kSpins); ++spin) {
    if (ready()) return true;
    relax_cpu();
  }
  for (int yield = 0; yield < kYields; ++yield) {
    if (ready()) return true;
    std::this_thread::yield();
  }
  return false;
}

// For a condition that nobody signals.
template <class Ready>
void poll_until(bool crowded, Ready ready) {
  if (wait_briefly(crowded, ready)) return;
  while (!ready()) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

}  // namespace pkbench
