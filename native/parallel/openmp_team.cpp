#include <omp.h>

#include <stdexcept>
#include <string>

#include "parallel/first_error.hpp"
#include "parallel/team.hpp"

namespace pkbench {
namespace {

class OpenMpTeam final : public Team {
 public:
  // The runtime keeps its threads, and their numbers, from one region of this size to the next.
  explicit OpenMpTeam(const Placement& placement) : Team(placement) {
    omp_set_dynamic(false);
    run(size(), [&](int member) {
      if (omp_get_num_threads() != size()) {
        throw std::runtime_error("OpenMP gave " + std::to_string(omp_get_num_threads()) + " of " +
                                 std::to_string(size()) + " threads; is OMP_THREAD_LIMIT set?");
      }
      placement.bind(member);
    });
  }

  void run(int members, Work work) override {
    FirstError error;
#pragma omp parallel num_threads(size())
    if (omp_get_thread_num() < members) error.run(work, omp_get_thread_num());
    error.rethrow();
  }
};

}  // namespace

std::unique_ptr<Team> openmp_team(const Placement& placement) { return std::make_unique<OpenMpTeam>(placement); }

}  // namespace pkbench
