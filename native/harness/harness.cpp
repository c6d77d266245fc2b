#include "harness/harness.hpp"

#include <sys/resource.h>

#include <cmath>
#include <cstring>

#include "harness/clock.hpp"
#include "harness/machine.hpp"
#include "parallel/guided_queue.hpp"
#include "parallel/waiting.hpp"

namespace pkbench {
namespace {

constexpr double kTargetNs = 50e6;
// The items that each thread warms up on, unless a batch is more. Few enough not to double the time of a long message.
constexpr size_t kWarmUpItems = 8;
// Each thread's timer has a cache line to itself.
constexpr size_t kTimerStride = kNoSharing / sizeof(int64_t);

// The times that this process's threads were taken off their CPUs, and that they left them to wait.
std::pair<long, long> context_switches() {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return {usage.ru_nivcsw, usage.ru_nvcsw};
}

// Whether threads divide the message among them, as they do in any algorithm without the axis `split`.
bool splits_message(const Case& chosen) {
  return !chosen.values.contains("split") || chosen.text("split") == "message";
}

// Times the given repetitions, or else enough to last about kTargetNs. agree(n) gives every rank the root's n.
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

Harness::Harness(World& world, Team& team, const Case& chosen, size_t batch)
    : world_(world),
      team_(team),
      parts_(splits_message(chosen) ? team.size() : 1),
      dynamic_(chosen.values.contains("schedule") && chosen.text("schedule") == "dynamic"),
      batch_(batch) {
  thread_ns_.resize(parts_ * kTimerStride);
  world.set_crowded(team.placement().crowded());
}

void Harness::run_share(const Kernel& kernel, Range items, const Batch& arrays, bool dynamic) {
  const auto run = [&](Range part, int member) {
    if (part.size() == 0) return false;
    const Batch batch = arrays.part(part.begin - items.begin, part.size());
    const int64_t start = wall_ns();
    kernel(part, batch, member);
    thread_ns_[member * kTimerStride] += wall_ns() - start;
    return true;
  };
  GuidedQueue queue(items, parts_, batch_);
  const auto run_part = [&](int member) {
    if (!dynamic) run(items.share(member, parts_), member);
    while (dynamic && run(queue.take(), member)) continue;
  };
  const int64_t start = wall_ns();
  if (parts_ == 1) {
    run_part(0);
  } else {
    team_.run(parts_, run_part);
  }
  working_ns_ += wall_ns() - start;
}

void Harness::run_pass(const Kernel& kernel, size_t items, const Batch& arrays, Range mine, bool dynamic) {
  // Only the kernel sees the inputs as constant.
  for (const pkbench_bytes& array : arrays.in) {
    if (array.size > 0) world_.scatter(const_cast<uint8_t*>(array.data), array.size, items);
  }
  run_share(kernel, mine, arrays, dynamic);
  for (const pkbench_space& array : arrays.out) {
    if (array.size > 0) world_.gather(array.data, array.size, items);
  }
}

void Harness::warm_up(const Kernel& kernel, size_t items, const Batch& arrays, size_t items_per_thread) {
  run_pass(kernel, items, arrays, world_.share_of(items).first(std::max(items_per_thread, batch_) * parts_), false);
  // What gets checked must come from the timed region.
  for (const pkbench_space& array : arrays.out) std::fill_n(array.data, arrays.count * array.size, 0);
}

Timing Harness::time_kernel(const Kernel& kernel, size_t items, const Batch& arrays,
                            std::optional<int64_t> repetitions) {
  warm_up(kernel, items, arrays, kWarmUpItems);
  Timing timing = calibrated(
      repetitions, [&](int64_t count) { return time_passes(kernel, items, arrays, count); },
      [&](int64_t count) { return std::stoll(world_.broadcast(std::to_string(count))); });
  timing.metrics["peak_memory_bytes"] = peak_memory_of_ranks();
  return timing;
}

Timing Harness::time_turns(const Kernel& kernel, size_t items, const Batch& arrays, Turns& turns) {
  warm_up(kernel, items, arrays, kWarmUpItems);
  Timing quickest{.wall_ns = INFINITY};
  Metrics report = {{"peak_memory_bytes", peak_memory_bytes()}};
  for (Turn turn; (turn = turns.next(report, team_)).passes > 0;) {
    for (int i = 0; i < turn.warm_ups; ++i) warm_up(kernel, items, arrays, 1);
    const Timing timing = time_passes(kernel, items, arrays, turn.passes);
    if (timing.wall_ns < quickest.wall_ns) quickest = timing;
    report.clear();
    if (world_.is_root()) (report = timing.metrics)["wall_ns"] = timing.wall_ns;
  }
  if (std::isinf(quickest.wall_ns)) throw TurnsError("the worker ended a phase before its first turn");
  quickest.metrics["peak_memory_bytes"] = peak_memory_of_ranks();
  return quickest;
}

Timing Harness::time_on_root(const std::function<void()>& work, std::optional<int64_t> repetitions) {
  return calibrated(repetitions, [&](int64_t count) { return time_here(work, count); }, std::identity());
}

Timing Harness::time_passes(const Kernel& kernel, size_t items, const Batch& arrays, int64_t passes) {
  const Range share = world_.share_of(items);
  std::ranges::fill(thread_ns_, 0);
  working_ns_ = 0;
  world_.barrier();
  const auto [preemptions, sleeps] = context_switches();
  Timing timing = time_here([&] { run_pass(kernel, items, arrays, share, dynamic_); }, passes);
  const auto [preemptions_after, sleeps_after] = context_switches();

  const double cpu_ns = timing.metrics.at("cpu_ns");
  const std::vector<Metrics> ranks = collect({{"cpu_ns", cpu_ns},
                                              {"off_cpu_ns", std::max(team_.size() * timing.wall_ns - cpu_ns, 0.0)},
                                              {"preemptions", preemptions_after - preemptions},
                                              {"sleeps", sleeps_after - sleeps},
                                              {"slowest_thread_ns", double(std::ranges::max(thread_ns_)) / passes},
                                              {"working_ns", working_ns_}});
  Metrics total, most;
  for (const Metrics& rank : ranks) {
    for (const auto& [name, value] : rank) total[name] += value, most[name] = std::max(most[name], value);
  }
  timing.metrics = total;
  timing.metrics.erase("working_ns");
  timing.metrics["slowest_thread_ns"] = most["slowest_thread_ns"];
  timing.metrics["rank_imbalance"] =
      total["working_ns"] > 0 ? most["working_ns"] * world_.size() / total["working_ns"] : 1;
  return timing;
}

// Every rank's metrics on the root, and none elsewhere. All ranks must give the same names.
std::vector<Metrics> Harness::collect(const Metrics& mine) {
  std::vector<double> values;
  for (const auto& [_, value] : mine) values.push_back(value);
  std::vector<Metrics> ranks;
  for (const Buffer& bytes :
       world_.collect({reinterpret_cast<const uint8_t*>(values.data()), values.size() * sizeof(double)})) {
    std::memcpy(values.data(), bytes.data(), bytes.size());
    auto value = values.begin();
    for (auto& entry : ranks.emplace_back(mine)) entry.second = *value++;
  }
  return ranks;
}

double Harness::peak_memory_of_ranks() {
  double total = 0;
  for (const Metrics& rank : collect({{"bytes", peak_memory_bytes()}})) total += rank.at("bytes");
  return total;
}

Timing Harness::time_here(const std::function<void()>& region, int64_t repetitions) {
  const int64_t cpu_start = process_cpu_ns(), start = wall_ns();
  for (int64_t i = 0; i < repetitions; ++i) region();
  const double wall = double(wall_ns() - start) / repetitions;
  const double cpu = double(process_cpu_ns() - cpu_start) / repetitions;
  return {repetitions, wall, {{"cpu_ns", cpu}, {"slowest_thread_ns", wall}, {"rank_imbalance", 1}}};
}

// The CPU time of all threads. Linux books a running thread's time only at each tick, or when that thread asks for it.
int64_t Harness::process_cpu_ns() {
  if (!team_.placement().crowded()) team_.run(team_.size(), [](int) { read_clock_ns(CLOCK_THREAD_CPUTIME_ID); });
  return read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

}  // namespace pkbench
