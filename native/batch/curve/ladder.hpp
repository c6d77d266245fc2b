// Variable-base multiplication on a Montgomery curve: Montgomery's ladder on u = x - A/3 alone, then y. It is right
// for points of any order, so the scalar is never reduced. Formulas as in Costello and Smith, "Montgomery curves and
// their arithmetic" (2018).
#pragma once

#include "batch/curve/affine.hpp"

namespace pkbench::batch {
namespace {

template <class F>
class Ladder {
  using Element = F::Element;
  using Point = F::Pair;

  struct Projective {
    Element u, z;
  };

  // k P and (k + 1) P for the bits of k so far, or the other way round in the lanes where k is odd.
  struct Rung {
    Projective low, high;
    Mask odd;
  };

 public:
  explicit Ladder(const Group<F>& group) : group_(group), small_a24_((group.curve.montgomery_a + 2) / 4) {
    if (!group.curve.montgomery_a) return;
    group.load_constant(a24_, {{small_a24_}});
    group.load_constant(two_a_, {{2 * group.curve.montgomery_a}});
  }

  // points[i] *= scalars[i], for finite points.
  void multiply(Point* points, Mask* infinite, Scalars scalars, std::size_t count) const {
    const F& f = group_.f;
    const std::size_t bundles = group_.bundles(count);
    const Scratch<Element> u(bundles), z(bundles), inverses(bundles);
    const Scratch<Rung> tops(bundles);
    for (std::size_t i = 0; i < bundles; ++i) f.sub(u[i], points[i].x, group_.x_shift);
    climb(tops, u, scalars, count);
    for (std::size_t bundle = 0; bundle < bundles; ++bundle) {
      const auto& [product, next, odd] = tops[bundle];
      Point base{u[bundle], points[bundle].y};
      recover_y(points[bundle], z[bundle], base, product, next);

      // The formula divides by zero where y = 0, k P is infinity or k P = -P. With y = 0, k P is P for an odd k.
      const Mask order_two = f.is_zero(base.y), is_base = order_two | f.is_zero(next.z);
      infinite[bundle] = (order_two & ~odd) | (~order_two & f.is_zero(product.z));
      f.sub(base.y, group_.zero, base.y);
      group_.select(points[bundle], is_base, base, points[bundle]);
      f.select(z[bundle], is_base | infinite[bundle], group_.one, z[bundle]);
    }

    invert_all(group_, +inverses, +z, bundles, group_.one);
    for (std::size_t i = 0; i < bundles; ++i) {
      f.mul(points[i].x, points[i].x, inverses[i]);
      f.mul(points[i].y, points[i].y, inverses[i]);
      f.add(points[i].x, points[i].x, group_.x_shift);
    }
  }

  // u[i] = the u of scalars[i] times that point, where infinity is 0.
  void multiply_u(Element* u, Scalars scalars, std::size_t count) const {
    const F& f = group_.f;
    const std::size_t bundles = group_.bundles(count);
    const Scratch<Element> z(bundles), inverses(bundles);
    const Scratch<Rung> tops(bundles);
    climb(tops, u, scalars, count);
    for (std::size_t bundle = 0; bundle < bundles; ++bundle) {
      const Projective& product = tops[bundle].low;
      const Mask infinite = f.is_zero(product.z);
      f.select(u[bundle], infinite, group_.zero, product.u);
      f.select(z[bundle], infinite, group_.one, product.z);
    }
    invert_all(group_, +inverses, +z, bundles, group_.one);
    for (std::size_t i = 0; i < bundles; ++i) f.mul(u[i], u[i], inverses[i]);
  }

 private:
  // Leaves k P in `low` and (k + 1) P in `high`, from the u of P. A step starts from all that the last one ended with,
  // so a few bundles take turns, and one can run while another waits.
  [[gnu::noinline]] void climb(Rung* rungs, const Element* u, Scalars scalars, std::size_t count) const {
    constexpr std::size_t together = 4;
    const std::size_t bundles = group_.bundles(count);
    for (std::size_t first = 0; first < bundles; first += together) {
      const std::size_t end = first + together < bundles ? first + together : bundles;
      for (std::size_t i = first; i < end; ++i) rungs[i] = {{group_.one, group_.zero}, {u[i], group_.one}, 0};
      for (std::size_t byte = 0; byte < scalars.size; ++byte) {
        std::uint8_t bytes[together * F::lanes];
        for (std::size_t lane = 0, item = first * F::lanes; lane < sizeof bytes; ++lane, ++item) {
          bytes[lane] = scalars.first[(item < count ? item : count - 1) * scalars.stride + byte];
        }
        for (int bit = 7; bit >= 0; --bit) {
          for (std::size_t i = first; i < end; ++i) {
            const Mask set = F::bit_of(bytes + (i - first) * F::lanes, bit);
            step(rungs[i].low, rungs[i].high, set ^ rungs[i].odd, u[i]);
            rungs[i].odd = set;
          }
        }
      }
    }
    for (std::size_t i = 0; i < bundles; ++i) {
      const Rung top = rungs[i];
      select(rungs[i].low, top.odd, top.high, top.low);
      select(rungs[i].high, top.odd, top.low, top.high);
    }
  }

  void select(Projective& out, Mask mask, const Projective& set, const Projective& clear) const {
    group_.f.select(out.u, mask, set.u, clear.u);
    group_.f.select(out.z, mask, set.z, clear.z);
  }

  // (p, q) = (2 p, p + q), or (2 q, p + q) where the mask is set, given the u of their difference. The sum is
  // symmetric, so only the doubling's input needs choosing. 5M + 4S and one small product.
  [[gnu::noinline]] void step(Projective& p, Projective& q, Mask double_q, const Element& difference) const {
    const F& f = group_.f;
    typename F::Factor p_plus, p_minus, q_plus, q_minus, plus, minus;
    Element left, right, plus_squared, minus_squared;
    f.add(p_plus, p.u, p.z);
    f.sub(p_minus, p.u, p.z);
    f.add(q_plus, q.u, q.z);
    f.sub(q_minus, q.u, q.z);
    f.select(plus, double_q, q_plus, p_plus);
    f.select(minus, double_q, q_minus, p_minus);
    f.mul(left, p_plus, q_minus);
    f.mul(right, p_minus, q_plus);
    f.sqr(plus_squared, plus);
    f.sqr(minus_squared, minus);
    f.sub(q_minus, left, right);
    f.add(q_plus, left, right);
    f.sqr(q.z, q_minus);
    f.sub(p_minus, plus_squared, minus_squared);
    f.mul_small(p.z, p_minus, a24_, small_a24_);
    f.sqr(q.u, q_plus);
    f.mul(p.u, plus_squared, minus_squared);
    f.add(p_plus, p.z, minus_squared);
    f.mul(q.z, q.z, difference);
    f.mul(p.z, p_plus, p_minus);
  }

  // k P as (out.x / z, out.y / z), from P, k P and (k + 1) P (Okeya and Sakurai, 2001). 11M + 1S.
  void recover_y(Point& out, Element& z, const Point& p, const Projective& product, const Projective& next) const {
    const F& f = group_.f;
    Element scaled, apart, sum, cross;
    f.mul(scaled, p.x, product.z);
    f.sub(apart, product.u, scaled);
    f.sqr(apart, apart);
    f.mul(apart, apart, next.u);
    f.mul(z, two_a_, product.z);
    f.add(sum, product.u, scaled, z);
    f.mul(cross, p.x, product.u);
    f.add(cross, cross, product.z);
    f.mul(sum, sum, cross);
    f.mul(z, z, product.z);
    f.sub(sum, sum, z);
    f.mul(sum, sum, next.z);
    f.sub(out.y, sum, apart);
    f.add(z, p.y, p.y);
    f.mul(z, z, product.z);
    f.mul(z, z, next.z);
    f.mul(out.x, z, product.u);
    f.mul(z, z, product.z);
  }

  const Group<F>& group_;
  const Word small_a24_;  // (A + 2) / 4.
  Element a24_, two_a_;
};

}  // namespace
}  // namespace pkbench::batch
