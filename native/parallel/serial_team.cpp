#include "parallel/team.hpp"

namespace pkbench {
namespace {

struct SerialTeam final : Team {
  using Team::Team;
  void run(int, Work work) override { work(0); }
};

}  // namespace

std::unique_ptr<Team> serial_team(const Placement& placement) { return std::make_unique<SerialTeam>(placement); }

}  // namespace pkbench
