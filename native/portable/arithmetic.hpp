#pragma once

#include "curve/conversion.hpp"
#include "curve/jacobian.hpp"

namespace pkbench {

// A curve over one concrete field. Batches go through it a chunk at a time, and a chunk shares each inversion.
template <Field F>
class PortableCurve {
 public:
  using Point = Projective<F>;
  static constexpr size_t kChunk = 64;

  explicit PortableCurve(const Curve& curve)
      : field(curve.p), point_bytes(curve.point_bytes()), jacobian_{{field, curve}} {}
  PortableCurve(const PortableCurve&) = delete;

  // Out of line, so that each formula is compiled once per field.
  [[gnu::noinline]] void twice(Point& p) const { p = jacobian_.twice(p); }

  // p += sign * q, where q is normalised.
  [[gnu::noinline]] void add(Point& p, const Point& q, int sign = 1) const {
    if (is_zero(q.z)) return;
    const Affine<F> affine{q.x, q.y};
    p = add_vartime(jacobian_, p, sign > 0 ? affine : negated(field, affine));
  }

  [[gnu::noinline]] void normalize(std::span<Point> points) const { normalize_vartime(jacobian_, points); }
  [[gnu::noinline]] Point load(Bytes points, size_t index = 0) const {
    return load_point(jacobian_.curve, slice(points, point_bytes, index));
  }
  [[gnu::noinline]] void store(std::span<Point> points, MutableBytes out) const {
    store_points(jacobian_, points, out);
  }

  const F field;
  const size_t point_bytes;

 private:
  JacobianCoordinates<F> jacobian_;
};

}  // namespace pkbench
