#pragma once

#include <atomic>
#include "parallel/kernel.hpp"
#include "parallel/waiting.hpp"

namespace pkbench {

// Hands out items to whichever thread is free, in runs that shrink as the items run out (Polychronopoulos and Kuck's
// guided self-scheduling). Long runs keep the calls few, and short ones let the threads end together.
class GuidedQueue {
 public:
  // A run is whole batches, unless that would leave a thread without any.
  GuidedQueue(Range items, size_t threads, size_t batch)
      : end_(items.end),
        threads_(threads),
        unit_(std::clamp<size_t>(items.size() / threads, 1, batch)),
        next_(items.begin) {}

  // The next run of items, which is empty once all are taken.
  Range take() {
    for (size_t first = next_.load(std::memory_order_relaxed);;) {
      const size_t units = std::max<size_t>((end_ - first) / (2 * threads_ * unit_), 1);
      const Range run = Range{first, end_}.first(units * unit_);
      if (next_.compare_exchange_weak(first, run.end, std::memory_order_relaxed)) return run;
    }
  }

 private:
  const size_t end_, threads_, unit_;
  alignas(kNoSharing) std::atomic<size_t> next_;
};

}  // namespace pkbench
