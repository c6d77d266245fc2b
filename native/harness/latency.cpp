#include "harness/latency.hpp"

#include <cmath>

#include "harness/clock.hpp"

namespace pkbench {
namespace {

// A 99th percentile needs a hundred operations. Quick ones get more, and very slow ones only enough for a median.
constexpr double kFewestCalls = 5, kWantedOperations = 100, kMostCalls = 1000;
constexpr double kShortestPassNs = 10e6, kLongestPassNs = 2e9;

// The nearest-rank percentile: the smallest value that this share of the values does not exceed.
double percentile(const std::vector<int64_t>& sorted, size_t percent) {
  return sorted[(sorted.size() * percent + 99) / 100 - 1];
}

}  // namespace

LatencyPass::LatencyPass(const Batch& timed, double pass_ns, int threads, size_t batch)
    : timed_(timed),
      threads_(std::min<size_t>(threads, timed.count)),
      call_items_(std::min(batch, timed.count / threads_)) {
  const double ns_per_call = pass_ns * call_items_ / timed.count;  // With all the threads at work.
  const double wanted = std::max(kWantedOperations / call_items_, std::min(kShortestPassNs / ns_per_call, kMostCalls));
  const double calls = wanted * ns_per_call <= kLongestPassNs ? std::max(wanted, kFewestCalls) : kFewestCalls;
  calls_ = std::ceil(calls / threads_);
  distinct_ = std::min(calls_, timed.count / (threads_ * call_items_));
}

Metrics LatencyPass::measure(const Phase& phase, Team& team) const {
  const SpareBatch spare(timed_.part(0, threads_ * distinct_ * call_items_));
  std::vector<int64_t> latencies(threads_ * calls_);
  const auto make_calls = [&](int thread) {
    // The first call is not counted, since the phases after this one have pushed its code out of the caches.
    std::vector<int64_t> own(calls_ + 1);
    for (size_t call = 0; call < own.size(); ++call) {
      const size_t first = (thread * distinct_ + call % distinct_) * call_items_;
      const Batch batch = spare.part(first, call_items_);
      const int64_t start = wall_ns();
      phase.kernel({first, first + call_items_}, batch, thread);
      own[call] = wall_ns() - start;
    }
    std::copy(own.begin() + 1, own.end(), latencies.begin() + thread * calls_);
  };
  // A method that splits one operation uses the team by itself.
  if (threads_ == 1) {
    make_calls(0);
  } else {
    team.run(threads_, make_calls);
  }

  if (phase.randomised) {
    phase.check(spare);
  } else if (const size_t item = spare.first_difference(timed_); item < spare.count) {
    throw WrongOutput(phase.name + ": item " + std::to_string(item) + " is another in the latency pass");
  }

  std::ranges::sort(latencies);
  Metrics metrics = {{"latency_batch", call_items_}, {"latency_p50_ns", percentile(latencies, 50)}};
  if (latencies.size() * call_items_ >= kWantedOperations) metrics["latency_p99_ns"] = percentile(latencies, 99);
  return metrics;
}

}  // namespace pkbench
