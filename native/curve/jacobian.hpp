#pragma once

#include "curve/coordinates.hpp"

namespace pkbench {

// (x/z^2, y/z^3). With A = 0 these are the formulas of Cohen, Miyaji and Ono (1998).
template <class F>
struct JacobianCoordinates {
  using Element = typename F::Element;
  using Point = Projective<F>;

  Equation<F> curve;

  // T + 3M + 4S; 1S less for a = 0, and 1M + 1S more on a Montgomery curve.
  Point twice(const Point& p) const {
    const F& f = curve.field;
    const Element m = curve.tangent(p.x, curve.tangent_needs_w() ? f.sqr(p.z) : p.z);
    const Element z = curve.times_two(f.mul(p.y, p.z));
    const Element yy2 = curve.times_two(f.sqr(p.y));
    return along(m, curve.times_two(f.mul(p.x, yy2)), curve.times_two(f.sqr(yy2)), z, nullptr);
  }

  // 12M + 4S, or 8M + 3S if q is affine; 1M + 1S more on a Montgomery curve.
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
    const Element squared = f.sqr(factor);
    return {f.mul(q.x, squared), f.mul(q.y, f.mul(squared, factor))};
  }

  // The sum of two points that share their z.
  Point chord(const Affine<F>& p, const Affine<F>& q, const Element& z) const {
    const F& f = curve.field;
    const Element run = f.sub(q.x, p.x), run2 = f.sqr(run), run3 = f.mul(run2, run);
    return along(f.sub(q.y, p.y), f.mul(p.x, run2), f.mul(p.y, run3), f.mul(z, run), &run3);
  }

  // The sum along the line of slope rise/z through (x1, y1, z). The other point's x is x1 + *offset, or x1.
  Point along(const Element& rise, const Element& x1, const Element& y1, const Element& z,
              const Element* offset) const {
    const F& f = curve.field;
    Element x = f.sub(f.sqr(rise), curve.times_two(x1));
    if (offset) x = f.sub(x, *offset);
    if (curve.has_A()) x = curve.minus_A(x, f.sqr(z));
    return {x, f.sub(f.mul(rise, f.sub(x1, x)), y1), z};
  }
};

}  // namespace pkbench
