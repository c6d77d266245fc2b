#pragma once

#include "curve/coordinates.hpp"

namespace pkbench {

// The chord-and-tangent law itself, with an inversion (I) in every operation. z is 0 or 1.
template <class F>
struct AffineCoordinates {
  using Element = typename F::Element;
  using Point = Projective<F>;

  Equation<F> curve;

  // 1I + 2M + 2S.
  Point twice(const Point& p) const {
    const F& f = curve.field;
    if (is_zero(p.z) || is_zero(p.y)) return {};
    return along(f.mul(curve.tangent(p.x), f.invert_vartime(curve.times_two(p.y))), p, p.x);
  }

  // 1I + 2M + 1S.
  template <class Q>
  Point sum(const Point& p, const Q& q) const {
    const F& f = curve.field;
    const Element rise = f.sub(q.y, p.y);
    if (p.x == q.x) return {{}, rise, {}};
    return along(f.mul(rise, f.invert_vartime(f.sub(q.x, p.x))), p, q.x);
  }

  Affine<F> to_affine(const Point& p, const Element&) const { return {p.x, p.y}; }

  // The sum of p and the point at other_x on the line through p with this slope.
  Point along(const Element& slope, const Point& p, const Element& other_x) const {
    const F& f = curve.field;
    Element x = f.sub(f.sub(f.sqr(slope), p.x), other_x);
    if (curve.has_A()) x = f.sub(x, curve.A());
    return {x, f.sub(f.mul(slope, f.sub(p.x, x)), p.y), p.z};
  }
};

}  // namespace pkbench
