#include "harness/harness.hpp"

#include <cmath>
#include <cstring>

#include "harness/clock.hpp"
#include "parallel/waiting.hpp"

namespace pkbench {
namespace {

constexpr double kTargetNs = 50e6;
// Enough to fill the widest batch of lanes, without doubling the time of a long message.
constexpr size_t kWarmUpItems = 8;
// Each thread's timer has a cache line to itself.
constexpr size_t kTimerStride = kNoSharing / sizeof(int64_t);

struct RankTimes {
  double cpu_ns, slowest_thread_ns, working_ns;
};

// As does any algorithm without the axis.
bool splits_message(const Case& chosen) {
  return !chosen.values.contains("split") || chosen.text("split") == "message";
}

// agree(n) makes the root's choice everybody's.
template <class Time, class Agree>
Timing calibrated(std::optional<int64_t> repetitions, Time time, Agree agree) {
  if (repetitions) return time(*repetitions);
  // One very short pass overstates its own cost, so this can take a second step.
  for (Timing timing = time(1);;) {
    const int64_t wanted = agree(std::llround(kTargetNs / std::max(timing.wall_ns, 1.0)));
    if (wanted < 2 * timing.repetitions) return timing;
    timing = time(wanted);
  }
}

}  // namespace

std::unique_ptr<Team> make_team(const Case& chosen, const Placement& placement) {
  placement.bind(0);
  if (placement.threads() == 1) return serial_team(placement);
  if (splits_message(chosen)) return openmp_team(placement);
  return chosen.text("thread_start") == "new" ? new_threads_team(placement) : waiting_team(placement);
}

Harness::Harness(World& world, Team& team, const Case& chosen)
    : world_(world), team_(team), parts_(splits_message(chosen) ? team.size() : 1) {
  thread_ns_.resize(parts_ * kTimerStride);
  world.set_crowded(team.placement().crowded());
}

void Harness::run_share(const Kernel& kernel, Range items, Bytes input, MutableBytes output) {
  const auto run_part = [&](int member) {
    const Range part = items.share(member, parts_);
    if (part.size() == 0) return;
    const size_t first = part.begin - items.begin;
    const int64_t start = wall_ns();
    kernel.run(part, slice(input, kernel.input_bytes, first, part.size()),
               slice(output, kernel.output_bytes, first, part.size()));
    thread_ns_[member * kTimerStride] += wall_ns() - start;
  };
  const int64_t start = wall_ns();
  if (parts_ == 1) {
    run_part(0);
  } else {
    team_.run(parts_, run_part);
  }
  working_ns_ += wall_ns() - start;
}

Timing Harness::time_kernel(const Kernel& kernel, size_t items, MutableBytes input, MutableBytes output,
                            std::optional<int64_t> repetitions) {
  const auto pass = [&](Range mine) {
    world_.scatter(input, kernel.input_bytes, items);
    run_share(kernel, mine, input, output);
    world_.gather(output, kernel.output_bytes, items);
  };
  const Range share = world_.share_of(items);
  pass(share.first(kWarmUpItems * parts_));
  std::ranges::fill(output, 0);  // What gets checked must come from the timed region.
  return calibrated(
      repetitions, [&](int64_t count) { return time_ranks([&] { pass(share); }, count); },
      [&](int64_t count) { return std::stoll(world_.broadcast(std::to_string(count))); });
}

Timing Harness::time_on_root(const std::function<void()>& work, std::optional<int64_t> repetitions) {
  if (!world_.is_root()) return {};
  return calibrated(repetitions, [&](int64_t count) { return time_here(work, count); }, std::identity());
}

Timing Harness::time_ranks(const std::function<void()>& region, int64_t repetitions) {
  std::ranges::fill(thread_ns_, 0);
  working_ns_ = 0;
  world_.barrier();
  Timing timing = time_here(region, repetitions);
  const RankTimes mine{timing.cpu_ns, double(std::ranges::max(thread_ns_)) / repetitions, double(working_ns_)};

  timing.cpu_ns = timing.slowest_thread_ns = 0;
  double total_working_ns = 0, most_working_ns = 0;
  for (const Buffer& bytes : world_.collect({reinterpret_cast<const uint8_t*>(&mine), sizeof mine})) {
    RankTimes rank;
    std::memcpy(&rank, bytes.data(), sizeof rank);
    timing.cpu_ns += rank.cpu_ns;
    timing.slowest_thread_ns = std::max(timing.slowest_thread_ns, rank.slowest_thread_ns);
    total_working_ns += rank.working_ns;
    most_working_ns = std::max(most_working_ns, rank.working_ns);
  }
  if (total_working_ns > 0) timing.rank_imbalance = most_working_ns * world_.size() / total_working_ns;
  return timing;
}

Timing Harness::time_here(const std::function<void()>& region, int64_t repetitions) {
  const int64_t cpu_start = process_cpu_ns(), start = wall_ns();
  for (int64_t i = 0; i < repetitions; ++i) region();
  const double wall = double(wall_ns() - start) / repetitions;
  return {repetitions, wall, double(process_cpu_ns() - cpu_start) / repetitions, wall};
}

// Linux books a running thread's time only at each tick, or when that thread asks for it.
int64_t Harness::process_cpu_ns() {
  if (!team_.placement().crowded()) team_.run(team_.size(), [](int) { read_clock_ns(CLOCK_THREAD_CPUTIME_ID); });
  return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

}  // namespace pkbench
