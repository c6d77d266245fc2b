#pragma once

#include "curve/coordinates.hpp"

namespace pkbench {

// (x/z, y/z). With A = 0 these are the formulas of Cohen, Miyaji and Ono (1998).
template <class F>
struct HomogeneousCoordinates {
  using Element = typename F::Element;
  using Point = Projective<F>;

  Equation<F> curve;

  // T + 6M + 3S; 1M more on a Montgomery curve.
  Point twice(const Point& p) const {
    const F& f = curve.field;
    const Element rise = curve.tangent(p.x, p.z), run = curve.times_two(f.mul(p.y, p.z));
    const Element run2 = f.sqr(run), y_run = f.mul(p.y, run);
    const Element x1 = curve.times_two(f.mul(p.x, y_run));  // x1 and x3 are over run^2.
    const Element x3 = f.sub(curve.minus_A(f.sqr(rise), run2), curve.times_two(x1));
    return {f.mul(x3, run), f.sub(f.mul(rise, f.sub(x1, x3)), curve.times_two(f.sqr(y_run))), f.mul(run2, run)};
  }

  // 12M + 2S, or 9M + 2S if q is affine; 1M more on a Montgomery curve.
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
    return {curve.field.mul(q.x, factor), curve.field.mul(q.y, factor)};
  }

  // The sum of two points that share their z.
  Point chord(const Affine<F>& p, const Affine<F>& q, const Element& z) const {
    const F& f = curve.field;
    const Element rise = f.sub(q.y, p.y), run = f.sub(q.x, p.x), run2 = f.sqr(run), run3 = f.mul(run2, run);
    const Element x1 = f.mul(p.x, run2);  // x1 and x3 are over run^2 z.
    const Element x3 = f.sub(f.mul(curve.minus_A(f.sqr(rise), run2), z), f.add(curve.times_two(x1), run3));
    return {f.mul(x3, run), f.sub(f.mul(rise, f.sub(x1, x3)), f.mul(p.y, run3)), f.mul(run3, z)};
  }
};

}  // namespace pkbench
