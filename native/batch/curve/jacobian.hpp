// Jacobian coordinates, for the long chains of doublings in a short batch. Neighbouring products are independent where
// they can be.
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
[[gnu::noinline]] void double_times(const Group<F>& group, Jacobian<F>& p, int times) {
  const F& f = group.f;
  typename F::Element l, t, yy;
  typename F::Factor minus, plus;
  for (; times > 0; --times) {
    if (group.curve.a_is_minus_three) {
      f.sqr(t, p.z);
      f.sqr(yy, p.y);
      f.sub(minus, p.x, t);
      f.add(plus, p.x, t);
      f.mul(l, minus, plus);
    } else if (group.curve.is_secp256k1) {
      f.sqr(yy, p.y);
      f.sqr(l, p.x);
    } else {
      f.sqr(t, p.z);
      f.sqr(yy, p.y);
      f.sqr(t, t);
      f.sqr(l, p.x);
      f.mul(t, t, group.a_third);
      f.add(l, l, t);
    }
    f.mul(t, p.x, yy);
    f.three_halves(l, l);
    f.sqr_sub(p.x, l, t, t);
    f.mul(p.z, p.y, p.z);
    f.sub(minus, t, p.x);
    f.mul_sub_sqr(p.y, l, minus, yy);
  }
}

// p += q for points with different x: the mixed addition of Cohen, Miyaji and Ono, 8M + 3S.
template <class F>
[[gnu::noinline]] void add_affine(const F& f, Jacobian<F>& p, const typename F::Pair& q) {
  typename F::Element zz, x, y, hh, hhh;
  typename F::Factor h, r;
  f.sqr(zz, p.z);
  f.mul(y, q.y, p.z);
  f.mul(x, q.x, zz);
  f.mul(y, y, zz);
  f.sub(h, x, p.x);
  f.sqr(hh, h);
  f.sub(r, y, p.y);
  f.mul(p.z, p.z, h);
  f.mul(hhh, hh, h);
  f.mul(hh, hh, p.x);
  f.sqr_sub(p.x, r, hhh, hh, hh);
  f.sub(h, hh, p.x);
  f.mul_sub_mul(p.y, r, h, p.y, hhh);
}

// Turns the X and Y of Jacobian points into affine coordinates, in 6M + 1S each.
template <class F>
[[gnu::noinline]] void to_affine(const Group<F>& group, typename F::Pair* points, const typename F::Element* z,
                                 std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Element> inverses(count);
  invert_all(group, +inverses, z, count, group.one);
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
