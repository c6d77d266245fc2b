#pragma once

#include "curve/coordinates.hpp"
#include "field/program.hpp"

namespace pkbench {

// One point formula as a program.
template <template <class> class Coordinates>
class RecordedFormula {
 public:
  using Point = Projective<AnyField>;

  // formula(coordinates, p, q) applies the formula to points of registers.
  template <class Formula>
  RecordedFormula(const Curve& curve, const AnyField& field, Formula formula) : program_(field) {
    const Program::Recorder recorder{program_};
    result_ = formula(Coordinates<Program::Recorder>{{recorder, curve}}, p_, q_);
    program_.schedule();
  }

  const Program& program() const { return program_; }

  Point run(Team& team, const Point& p, const Point& q = {}) {
    set(p_, p);
    set(q_, q);
    program_.run(team);
    return {program_[result_.x], program_[result_.y], program_[result_.z]};
  }

 private:
  using Registers = Projective<Program::Recorder>;

  Registers new_point() { return {program_.new_register(), program_.new_register(), program_.new_register()}; }

  void set(const Registers& registers, const Point& point) {
    program_[registers.x] = point.x;
    program_[registers.y] = point.y;
    program_[registers.z] = point.z;
  }

  Program program_;
  Registers p_ = new_point(), q_ = new_point(), result_;
};

// A projective coordinate system whose doubling and addition run level by level on a team.
template <template <class> class Coordinates>
struct Levelled : Coordinates<AnyField> {
  using Point = Projective<AnyField>;

  Levelled(const Curve& curve, const AnyField& field, Team& team)
      : Coordinates<AnyField>{{field, curve}},
        team(team),
        doubling(curve, field, [](const auto& formulas, auto p, auto) { return formulas.twice(p); }),
        addition(curve, field, [](const auto& formulas, auto p, auto q) { return formulas.sum(p, q); }),
        mixed_addition(curve, field, [](const auto& formulas, auto p, auto q) {
          return formulas.sum(p, Affine<Program::Recorder>{q.x, q.y});
        }) {}

  Point twice(const Point& p) const { return doubling.run(team, p); }
  Point sum(const Point& p, const Point& q) const { return addition.run(team, p, q); }
  Point sum(const Point& p, const Affine<AnyField>& q) const { return mixed_addition.run(team, p, {q.x, q.y, {}}); }

  Team& team;
  mutable RecordedFormula<Coordinates> doubling, addition, mixed_addition;
};

}  // namespace pkbench
