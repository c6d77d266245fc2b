// What every coordinate system provides, and the complete addition built on it.
//
//   twice(p)                  2p, for any p.
//   sum(p, q)                 p + q for finite points; q may be Affine, which is cheaper. It gives z = 0 if they
//                             have the same x, and x = y = 0 as well if and only if they are equal.
//   to_affine(p, z_inverse)
//
// The projective formulas do not branch on a point, so that they can be recorded and run level by level.
// They follow from the affine law in curve/equation.hpp by clearing denominators. T is the cost of the tangent.
#pragma once

#include "curve/equation.hpp"

namespace pkbench {

template <class Point>
concept HasZ = requires(const Point& point) { point.z; };

template <class F>
Projective<F> to_projective(const F& field, const Affine<F>& point) {
  return {point.x, point.y, field.one()};
}

template <class F, class Point>
Point negated(const F& field, Point point) {
  point.y = field.sub({}, point.y);
  return point;
}

// p + q for any points, infinity and equal ones included.
template <class Coordinates, class F, class Point>
Projective<F> add_vartime(const Coordinates& coordinates, const Projective<F>& p, const Point& q) {
  if constexpr (HasZ<Point>) {
    if (is_zero(q.z)) return p;
    if (is_zero(p.z)) return q;
  } else {
    if (is_zero(p.z)) return to_projective(coordinates.curve.field, q);
  }
  Projective<F> sum = coordinates.sum(p, q);
  if (is_zero(sum.z) && is_zero(sum.x) && is_zero(sum.y)) sum = coordinates.twice(p);
  return sum;
}

}  // namespace pkbench
