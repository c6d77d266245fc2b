// Jacobian coordinates, for the long chains of doublings. Neighbouring products are independent where they can be.
#pragma once

#include "batch/curve/affine.hpp"

namespace pkbench::batch {
namespace {

// Represents (x / z^2, y / z^3). Never infinity.
template <class F>
struct Jacobian {
  F::Element x, y, z;
};

// The usual doubling (Cohen, Miyaji and Ono, 1998) with the result scaled by 1/2, which removes its small multiples:
// L = (3 X^2 + a Z^4) / 2, T = X Y^2, X' = L^2 - 2 T, Y' = L (T - X') - Y^4, Z' = Y Z.
// 4M + 4S if a = -3, 3M + 4S on secp256k1, else 4M + 6S. y may not be zero.
template <class F>
class Doubler {
 public:
  explicit Doubler(const Group<F>& group) : group_(group) {
    group.f.add(a_third_, group.one, group.one, group.one);
    invert_lanes(group, a_third_);
    group.f.mul(a_third_, a_third_, group.a);
  }

  [[gnu::noinline]] void operator()(Jacobian<F>& p, int times) const {
    const F& f = group_.f;
    typename F::Element l, t, yy;
    for (; times > 0; --times) {
      if (group_.curve.a_is_minus_three) {
        f.sqr(t, p.z);
        f.sqr(yy, p.y);
        f.sub(l, p.x, t);
        f.add(t, p.x, t);
        f.mul(p.z, p.y, p.z);
        f.mul(l, l, t);
      } else if (group_.curve.is_secp256k1) {
        f.sqr(yy, p.y);
        f.sqr(l, p.x);
        f.mul(p.z, p.y, p.z);
      } else {
        f.sqr(t, p.z);
        f.sqr(yy, p.y);
        f.sqr(t, t);
        f.sqr(l, p.x);
        f.mul(t, t, a_third_);
        f.mul(p.z, p.y, p.z);
        f.add(l, l, t);
      }
      f.mul(t, p.x, yy);
      f.three_halves(l, l);
      f.sqr(p.x, l);
      f.sqr(yy, yy);
      f.sub(p.x, p.x, t, t);
      f.sub(t, t, p.x);
      f.mul(t, l, t);
      f.sub(p.y, t, yy);
    }
  }

 private:
  const Group<F>& group_;
  F::Element a_third_;
};

// p += q for points with different x: the mixed addition of Cohen, Miyaji and Ono, 8M + 3S.
template <class F>
[[gnu::noinline]] void add_affine(const F& f, Jacobian<F>& p, const typename F::Pair& q) {
  typename F::Element zz, h, r, hh, hhh;
  f.sqr(zz, p.z);
  f.mul(r, q.y, p.z);
  f.mul(h, q.x, zz);
  f.mul(r, r, zz);
  f.sub(h, h, p.x);
  f.sub(r, r, p.y);
  f.sqr(hh, h);
  f.mul(p.z, p.z, h);
  f.mul(hhh, hh, h);
  f.mul(hh, hh, p.x);
  f.sqr(p.x, r);
  f.sub(p.x, p.x, hhh, hh, hh);
  f.mul(p.y, p.y, hhh);
  f.sub(hh, hh, p.x);
  f.mul(r, r, hh);
  f.sub(p.y, r, p.y);
}

// Turns the X and Y of Jacobian points into affine coordinates, in 6M + 1S each.
template <class F>
[[gnu::noinline]] void to_affine(const Group<F>& group, typename F::Pair* points, const typename F::Element* z,
                                 std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Element> inverses(count);
  invert_all(group, +inverses, z, count);
  for (std::size_t i = 0; i < count; ++i) {
    typename F::Element square;
    f.sqr(square, inverses[i]);
    f.mul(points[i].y, points[i].y, inverses[i]);
    f.mul(points[i].x, points[i].x, square);
    f.mul(points[i].y, points[i].y, square);
  }
}

}  // namespace
}  // namespace pkbench::batch
