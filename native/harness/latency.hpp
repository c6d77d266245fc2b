#pragma once

#include "harness/workload.hpp"

namespace pkbench {

// How long single calls take, with all of one rank's threads making them at once.
class LatencyPass {
 public:
  // `timed` holds the rank's items, as the throughput pass left them after `pass_ns`. A call takes one item, or from a
  // kernel that works on `batch` at once, as many as it got in that pass.
  LatencyPass(const Batch& timed, double pass_ns, int threads, size_t batch);

  // Checks the output, and returns the percentiles that the number of calls supports.
  Metrics measure(const Phase& phase, Team& team) const;

 private:
  const Batch timed_;
  size_t threads_, call_items_;
  size_t calls_;     // How many calls each thread makes.
  size_t distinct_;  // How many of them have inputs of their own. Later ones start again from the first.
};

}  // namespace pkbench
