#pragma once

#include "curve/coordinates.hpp"
#include "parallel/team.hpp"

namespace pkbench {

// Point{} is infinity.
using Point = Projective<AnyField>;

// A curve in a field and a coordinate system chosen at run time, so that each scalar method compiles once.
// Every operation takes any points, and variable time.
struct Group {
  virtual ~Group() = default;
  virtual Point twice(const Point& p) const = 0;
  virtual Point add(const Point& p, const Point& q) const = 0;
  virtual Point negate(const Point& p) const = 0;

  // As in curve/conversion.hpp.
  virtual Point load(Bytes point) const = 0;
  virtual void store(std::span<Point> points, MutableBytes out) const = 0;
};

// `coordinates` is a value of the catalogue's axis. Given a team, projective formulas run on it level by level, and
// only one thread may use the group. It keeps references to the field and the team.
std::unique_ptr<Group> make_group(const Curve& curve, const AnyField& field, std::string_view coordinates,
                                  Team* level_team = nullptr);

// Jacobian coordinates in a montgomery_field(), with each formula compiled for the field's width.
std::unique_ptr<Group> fixed_width_group(const Curve& curve, const AnyField& montgomery_field);

}  // namespace pkbench
