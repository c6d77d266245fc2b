// Affine arithmetic on whole arrays of bundles. With one inversion shared by all, an addition costs 5M + 1S, about
// half of what it does in any projective coordinates. Counts are in bundles.
#pragma once

#include "batch/curve/group.hpp"
#include "batch/support/scratch.hpp"

namespace pkbench::batch {
namespace {

// x = numerator / x in every lane, with one inversion of their product. No lane may be zero.
template <class F>
void invert_lanes(const Group<F>& group, typename F::Element& x, const typename F::Element& numerator) {
  const F& f = group.f;
  typename F::Element partner, others = numerator;
  for (int distance = 1; distance < F::lanes; distance *= 2) {
    f.exchange(partner, x, distance);
    f.mul(x, x, partner);
    f.mul(others, others, partner);
  }
  Number products[F::lanes];
  f.store(products, x);
  group.load_constant(x, inverse(products[0], group.curve.p));
  f.mul(x, x, others);
}

// inverses[i] = numerator / values[i], by Montgomery's trick: 3M each. No value may be zero, and `inverses` may not be
// `values`. Even and odd places form two chains of products, so that one can run while the other waits.
template <class F, class Value>
[[gnu::noinline]] void invert_all(const Group<F>& group, typename F::Element* inverses, const Value* values,
                                  std::size_t count, const typename F::Element& numerator) {
  const F& f = group.f;
  f.mul(inverses[0], values[0], group.one);
  if (count == 1) return invert_lanes(group, inverses[0], numerator);
  f.mul(inverses[1], values[1], group.one);
  for (std::size_t i = 2; i < count; ++i) f.mul(inverses[i], inverses[i - 2], values[i]);

  typename F::Element both, rest[2];  // The inverse of what is left of each chain.
  f.mul(both, inverses[count - 1], inverses[count - 2]);
  invert_lanes(group, both, numerator);
  f.mul(rest[(count - 1) % 2], both, inverses[count - 2]);
  f.mul(rest[count % 2], both, inverses[count - 1]);
  for (std::size_t i = count - 1; i >= 2; --i) {
    f.mul(inverses[i], rest[i % 2], inverses[i - 2]);
    f.mul(rest[i % 2], rest[i % 2], values[i]);
  }
  inverses[0] = rest[0];
  inverses[1] = rest[1];
}

// sums[i] = p[i] + q[i mod period], from the slope of the line through them and q's x. `sums` may start at p or
// anywhere after it. Here and below, every step is a pass of its own, so that neighbouring products are independent.
template <class F>
[[gnu::noinline]] void add_by_slopes(const Group<F>& group, typename F::Pair* sums, const typename F::Pair* p,
                                     const typename F::Pair* q, std::size_t period, const typename F::Element* slopes,
                                     std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Element> x(count);
  for (std::size_t i = 0, j = 0; i < count; ++i, j = j + 1 < period ? j + 1 : 0) {
    f.sqr_sub(x[i], slopes[i], p[i].x, q[j].x);
  }
  for (std::size_t i = count; i-- > 0;) {
    typename F::Factor back;
    f.sub(back, p[i].x, x[i]);
    f.mul_sub(sums[i].y, back, slopes[i], p[i].y);
    sums[i].x = x[i];
  }
}

// slopes[i] = scale rises[i] / runs[i].
template <class F>
[[gnu::noinline]] void divide_all(const Group<F>& group, typename F::Element* slopes, const typename F::Factor* rises,
                                  const typename F::Factor* runs, std::size_t count, const typename F::Element& scale) {
  invert_all(group, slopes, runs, count, scale);
  for (std::size_t i = 0; i < count; ++i) group.f.mul(slopes[i], slopes[i], rises[i]);
}

// As add_by_slopes, for the slopes rises[i] / runs[i].
template <class F>
void add_along(const Group<F>& group, typename F::Pair* sums, const typename F::Pair* p, const typename F::Pair* q,
               std::size_t period, const typename F::Factor* rises, const typename F::Factor* runs, std::size_t count) {
  const Scratch<typename F::Element> slopes(count);
  divide_all(group, +slopes, rises, runs, count, group.one);
  add_by_slopes(group, sums, p, q, period, +slopes, count);
}

template <class F>
void chord(const Group<F>& group, typename F::Factor& rise, typename F::Factor& run, const typename F::Pair& p,
           const typename F::Pair& q) {
  group.f.sub(rise, q.y, p.y);
  group.f.sub(run, q.x, p.x);
}

template <class F>
[[gnu::noinline]] void tangent(const Group<F>& group, typename F::Factor& rise, typename F::Factor& run,
                               const typename F::Pair& p) {
  typename F::Element square;
  group.f.sqr(square, p.x);
  group.f.add(run, p.y, p.y);
  group.f.add(square, square, square, square);
  group.f.add(rise, square, group.a);
}

// p[i] += q[i], for finite points with different x. These arrays outgrow the first cache, so no rise is stored.
template <class F>
void add_distinct(const Group<F>& group, typename F::Pair* p, const typename F::Pair* q, std::size_t count) {
  const Scratch<typename F::Factor> runs(count);
  const Scratch<typename F::Element> slopes(count);
  for (std::size_t i = 0; i < count; ++i) group.f.sub(runs[i], q[i].x, p[i].x);
  invert_all(group, +slopes, +runs, count, group.one);
  for (std::size_t i = 0; i < count; ++i) {
    typename F::Factor rise;
    group.f.sub(rise, q[i].y, p[i].y);
    group.f.mul(slopes[i], slopes[i], rise);
  }
  add_by_slopes(group, p, p, q, count, +slopes, count);
}

// Doubles each point, in 5M + 2S. The slope's factor of 3/2 rides on the shared inversion. y may not be zero.
template <class F>
[[gnu::noinline]] void double_all(const Group<F>& group, typename F::Pair* p, std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Factor> rises(count), runs(count);
  const Scratch<typename F::Element> slopes(count);
  typename F::Element square, scale;
  for (std::size_t i = 0; i < count; ++i) {
    f.sqr(square, p[i].x);
    f.add(rises[i], square, group.a_third);
    runs[i] = p[i].y;
  }
  f.three_halves(scale, group.one);
  divide_all(group, +slopes, +rises, +runs, count, scale);
  add_by_slopes(group, p, p, p, count, +slopes, count);
}

// p[i] = (p[i] + q[i]) + p[i], without the y of the first sum: 9M + 2S (Eisentraeger, Lauter and Montgomery, 2003).
// Neither addition may meet equal or opposite points. Uses up q.
template <class F>
[[gnu::noinline]] void double_and_add(const Group<F>& group, typename F::Pair* p, typename F::Pair* q,
                                      std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Factor> rises(count), runs(count);
  const Scratch<typename F::Element> first(count), second(count);
  for (std::size_t i = 0; i < count; ++i) chord(group, rises[i], runs[i], p[i], q[i]);
  divide_all(group, +first, +rises, +runs, count, group.one);
  for (std::size_t i = 0; i < count; ++i) {
    f.sqr_sub(q[i].x, first[i], p[i].x, q[i].x);
    f.sub(runs[i], p[i].x, q[i].x);
  }
  typename F::Element two;
  f.add(two, group.one, group.one);
  invert_all(group, +second, +runs, count, two);
  for (std::size_t i = 0; i < count; ++i) f.mul_sub(second[i], second[i], p[i].y, first[i]);
  add_by_slopes(group, p, p, q, count, +second, count);
}

// p[i] += q[i], for any points on the curve: each lane takes the chord, the tangent, an input or infinity by masks.
// Without masks, q is finite.
template <class F>
[[gnu::noinline]] void add_any(const Group<F>& group, typename F::Pair* p, Mask* p_infinite, const typename F::Pair* q,
                               const Mask* q_infinite, std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Factor> rises(count), runs(count);
  const Scratch<typename F::Pair> sums(count);
  const Scratch<Mask> cancels(count);
  const typename F::Factor& one = group.one;
  for (std::size_t i = 0; i < count; ++i) {
    typename F::Factor rise, run;
    chord(group, rises[i], runs[i], p[i], q[i]);
    tangent(group, rise, run, p[i]);
    const Mask same_x = f.is_zero(runs[i]);
    f.select(rises[i], same_x, rise, rises[i]);
    f.select(runs[i], same_x, run, runs[i]);
    f.add(run, p[i].y, q[i].y);
    cancels[i] = same_x & f.is_zero(run);
    // One zero would spoil the inverses of the whole batch.
    f.select(runs[i], cancels[i] | p_infinite[i] | (q_infinite ? q_infinite[i] : 0), one, runs[i]);
  }
  add_along(group, +sums, p, q, count, +rises, +runs, count);
  for (std::size_t i = 0; i < count; ++i) {
    const Mask no_p = p_infinite[i], no_q = q_infinite ? q_infinite[i] : 0;
    group.select(p[i], no_q, p[i], sums[i]);
    group.select(p[i], no_p, q[i], p[i]);
    p_infinite[i] = (no_p & no_q) | (cancels[i] & ~no_p & ~no_q);
  }
}

// Given points of order n in multiples[0..count), sets multiples[e * count + i] to 2e + 1 times point i, for e below
// `entries`, a power of two. Each round adds 2^r P to all the multiples so far, and doubles it with the same inversion.
template <class F>
[[gnu::noinline]] void odd_multiples(const Group<F>& group, typename F::Pair* multiples, std::size_t entries,
                                     std::size_t count) {
  // The step 2^r P lies just past the multiples so far, which makes one array of a round's inputs and of its outputs.
  const Scratch<typename F::Pair> step(count);
  const Scratch<typename F::Factor> rises(entries / 2 * count), runs(entries / 2 * count);
  for (std::size_t i = 0; i < count; ++i) tangent(group, rises[i], runs[i], multiples[i]);
  add_along(group, multiples + count, multiples, multiples, count, +rises, +runs, count);
  for (std::size_t known = count; known < entries * count; known *= 2) {
    const bool last = 2 * known == entries * count;
    std::memcpy(step, multiples + known, count * sizeof(*step));
    for (std::size_t row = 0; row < known; row += count) {
      for (std::size_t i = 0; i < count; ++i) chord(group, rises[row + i], runs[row + i], multiples[row + i], step[i]);
    }
    for (std::size_t i = 0; !last && i < count; ++i) tangent(group, rises[known + i], runs[known + i], step[i]);
    add_along(group, multiples + known, multiples, +step, count, +rises, +runs, last ? known : known + count);
  }
}

}  // namespace
}  // namespace pkbench::batch
