// Points to and from the wire.
#pragma once

#include "curve/coordinates.hpp"

namespace pkbench {

// Reads a point, and throws unless it is infinity or on the curve.
template <class F>
Projective<F> load_point(const Equation<F>& curve, Bytes bytes) {
  const Bytes x = bytes.first(curve.field_bytes()), y = bytes.last(curve.field_bytes());
  if (!curve.is_coordinate(x) || !curve.is_coordinate(y)) {
    if (is_infinity(bytes)) return {};
    throw_off_curve();
  }
  const Projective<F> point{curve.field.load(x), curve.field.load(y), curve.field.one()};
  if (!curve.contains(point.x, point.y)) throw_off_curve();
  return point;
}

// Brings every z to 1, or leaves it 0. The points share one inversion, at 3M each (Montgomery's trick).
template <class Coordinates, class F>
void normalize_vartime(const Coordinates& coordinates, std::span<Projective<F>> points) {
  const F& f = coordinates.curve.field;
  const auto is_done = [one = f.one()](const Projective<F>& point) { return is_zero(point.z) || point.z == one; };
  if (std::ranges::all_of(points, is_done)) return;

  std::vector<typename F::Element> earlier(points.size());  // The product of the z before each point.
  typename F::Element product = f.one();
  for (size_t i = 0; i < points.size(); ++i) {
    if (is_done(points[i])) continue;
    earlier[i] = product;
    product = f.mul(product, points[i].z);
  }
  typename F::Element inverse = f.invert_vartime(product);
  for (size_t i = points.size(); i-- > 0;) {
    if (is_done(points[i])) continue;
    const Affine<F> affine = coordinates.to_affine(points[i], f.mul(inverse, earlier[i]));
    inverse = f.mul(inverse, points[i].z);
    points[i] = to_projective(f, affine);
  }
}

// Writes points out, and normalises them in place on the way.
template <class Coordinates, class F>
void store_points(const Coordinates& coordinates, std::span<Projective<F>> points, MutableBytes out) {
  const Equation<F>& curve = coordinates.curve;
  normalize_vartime(coordinates, points);
  for (size_t i = 0; i < points.size(); ++i) {
    const MutableBytes bytes = slice(out, 2 * curve.field_bytes(), i);
    if (is_zero(points[i].z)) {
      write_infinity(bytes);
    } else {
      curve.field.store(points[i].x, bytes.first(curve.field_bytes()));
      curve.field.store(points[i].y, bytes.last(curve.field_bytes()));
    }
  }
}

}  // namespace pkbench
