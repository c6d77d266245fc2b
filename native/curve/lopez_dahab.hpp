#pragma once

#include "curve/coordinates.hpp"

namespace pkbench {

// (x/z, y/z^2): Lopez and Dahab's weights, which they gave for binary fields, applied to a prime field.
template <class F>
struct LopezDahabCoordinates {
  using Element = typename F::Element;
  using Point = Projective<F>;

  Equation<F> curve;

  // T + 7M + 3S; 1M more on a Montgomery curve.
  Point twice(const Point& p) const {
    const F& f = curve.field;
    const Element rise = curve.tangent(p.x, p.z), run = curve.times_two(p.y), run2 = f.sqr(run);
    const Element x1 = f.mul(p.x, run2);  // x1 and x3 are over run^2 z.
    const Element x3 = f.sub(f.mul(curve.minus_A(f.sqr(rise), run2), p.z), curve.times_two(x1));
    const Element slope = f.mul(rise, f.mul(run, p.z));
    return {x3, f.sub(f.mul(slope, f.sub(x1, x3)), f.mul(p.y, f.sqr(run2))), f.mul(run2, p.z)};
  }

  // 12M + 5S, or 9M + 4S if q is affine; 1M more on a Montgomery curve.
  template <class Q>
  Point sum(const Point& p, const Q& q) const {
    const F& f = curve.field;
    const Affine<F> q_scaled = scaled(q, p.z);
    if constexpr (HasZ<Q>) {
      return chord(scaled(p, q.z), q_scaled, f.mul(p.z, q.z));
    } else {
      return chord({p.x, p.y}, q_scaled, p.z);
    }
  }

  Affine<F> to_affine(const Point& p, const Element& z_inverse) const { return scaled(p, z_inverse); }

  template <class Q>
  Affine<F> scaled(const Q& q, const Element& factor) const {
    const F& f = curve.field;
    return {f.mul(q.x, factor), f.mul(q.y, f.sqr(factor))};
  }

  // The sum of two points that share their z.
  Point chord(const Affine<F>& p, const Affine<F>& q, const Element& z) const {
    const F& f = curve.field;
    const Element rise = f.sub(q.y, p.y), dx = f.sub(q.x, p.x), run = f.mul(dx, z), run2 = f.sqr(run);
    const Element factor = f.mul(dx, run);  // Takes z to run^2.
    const Element x1 = f.mul(p.x, factor);
    const Element x3 = f.sub(curve.minus_A(f.sqr(rise), run2), f.add(x1, f.mul(q.x, factor)));
    return {x3, f.sub(f.mul(f.mul(rise, run), f.sub(x1, x3)), f.mul(p.y, f.sqr(factor))), run2};
  }
};

}  // namespace pkbench
