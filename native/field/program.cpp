#include "field/program.hpp"

#include <functional>

namespace pkbench {
namespace {

constexpr size_t kMultiplicationsPerLevel = 4, kAdditionsPerLevel = 2;

}  // namespace

Program::Register Program::new_register(const AnyField::Element& value) {
  registers_.push_back({value});
  return registers_.size() - 1;
}

Program::Register Program::record(Operation operation, Register x, Register y) {
  steps_.push_back({operation, new_register(), x, y});
  return steps_.back().result;
}

// List scheduling. Additions go first, since they free multiplications and so fill those levels; among steps of a
// kind, the one with the longest chain of multiplications still behind it goes first.
void Program::schedule() {
  std::vector<int> chain(registers_.size());
  std::vector<bool> known(registers_.size(), true);
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    known[step->result] = false;
    for (const Register operand : {step->x, step->y}) {
      chain[operand] = std::max(chain[operand], chain[step->result] + step->multiplies());
    }
  }
  std::ranges::stable_sort(steps_, std::greater(), [&](const Step& step) { return chain[step.result]; });

  const auto ready = [&](bool multiplications, size_t most) {
    Level level;
    for (const Step& step : steps_) {
      const bool can_run = !known[step.result] && known[step.x] && known[step.y];
      if (can_run && step.multiplies() == multiplications && level.size() < most) level.push_back(step);
    }
    return level;
  };
  while (true) {
    Level level = ready(false, kAdditionsPerLevel);
    if (level.empty()) level = ready(true, kMultiplicationsPerLevel);
    if (level.empty()) return;
    for (const Step& step : level) known[step.result] = true;
    levels_.push_back(level);
  }
}

void Program::run(const Step& step) {
  const AnyField::Element &x = (*this)[step.x], &y = (*this)[step.y];
  AnyField::Element& result = (*this)[step.result];
  if (step.operation == Operation::kAdd) result = field_.add(x, y);
  if (step.operation == Operation::kSub) result = field_.sub(x, y);
  if (step.operation == Operation::kMul) result = field_.mul(x, y);
  if (step.operation == Operation::kSqr) result = field_.sqr(x);
}

void Program::run(Team& team) {
  for (const Level& level : levels_) {
    const size_t members = std::min<size_t>(level.size(), team.size());
    team.run(members, [this, &level, members](int member) {
      for (size_t i = member; i < level.size(); i += members) run(level[i]);
    });
  }
}

}  // namespace pkbench
