// The one place that owns the clock.
#pragma once

#include <functional>
#include <optional>

#include "harness/metrics.hpp"
#include "harness/turns.hpp"
#include "parallel/team.hpp"
#include "parallel/world.hpp"
#include "support/case.hpp"

namespace pkbench {

// The measurement of one phase, known on the root only. Times are for one repetition.
struct Timing {
  int64_t repetitions = 1;
  double wall_ns = 0;
  Metrics metrics{};
};

// The threads that a case asks for. Binds the calling thread as their first.
std::unique_ptr<Team> make_team(const Case& chosen, const Placement& placement);

// Times kernels on a team and its ranks. Without a number of repetitions, it repeats a short region until it lasts
// about 50 ms.
class Harness {
 public:
  // The team divides each rank's items if the case's split is `message`; otherwise the kernel uses it by itself.
  // The kernel works on `batch` items at once.
  Harness(World& world, Team& team, const Case& chosen, size_t batch = 1);

  // How many threads divide a rank's items.
  int parts() const { return parts_; }

  // Warms up, then times scatter, kernel and gather. The arrays are laid out as World::scatter says.
  Timing time_kernel(const Kernel& kernel, size_t items, const Batch& arrays, std::optional<int64_t> repetitions);

  // As time_kernel, in the turns that the worker gives, each of which is reported to it. Returns the quickest.
  Timing time_turns(const Kernel& kernel, size_t items, const Batch& arrays, Turns& turns);

  // Times work that the root does alone. Only the root calls it.
  Timing time_on_root(const std::function<void()>& work, std::optional<int64_t> repetitions);

 private:
  void run_share(const Kernel& kernel, Range items, const Batch& arrays, bool dynamic);
  void run_pass(const Kernel& kernel, size_t items, const Batch& arrays, Range mine, bool dynamic);
  void warm_up(const Kernel& kernel, size_t items, const Batch& arrays, size_t items_per_thread);
  Timing time_passes(const Kernel& kernel, size_t items, const Batch& arrays, int64_t passes);
  std::vector<Metrics> collect(const Metrics& mine);
  double peak_memory_of_ranks();
  Timing time_here(const std::function<void()>& region, int64_t repetitions);
  int64_t process_cpu_ns();

  World& world_;
  Team& team_;
  int parts_;
  bool dynamic_;
  size_t batch_;
  std::vector<int64_t> thread_ns_;
  int64_t working_ns_ = 0;
};

}  // namespace pkbench
