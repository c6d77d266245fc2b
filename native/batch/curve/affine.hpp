// Affine arithmetic on whole arrays of bundles. With one inversion shared by all, an addition costs 5M + 1S, about
// half of what it does in any projective coordinates. Counts are in bundles.
#pragma once

#include "batch/curve/group.hpp"
#include "batch/support/scratch.hpp"

namespace pkbench::batch {
namespace {

// Inverts every lane with one inversion of their product. No lane may be zero.
template <class F>
void invert_lanes(const Group<F>& group, typename F::Element& x) {
  const F& f = group.f;
  typename F::Element partner, others = group.one;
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

// Montgomery's trick, 3M each. No value may be zero, and `inverses` may not be `values`. Even and odd places form two
// chains of products, so that one can run while the other waits.
template <class F, class Value>
[[gnu::noinline]] void invert_all(const Group<F>& group, typename F::Element* inverses, const Value* values,
                                  std::size_t count) {
  const F& f = group.f;
  f.mul(inverses[0], values[0], group.one);
  if (count == 1) return invert_lanes(group, inverses[0]);
  f.mul(inverses[1], values[1], group.one);
  for (std::size_t i = 2; i < count; ++i) f.mul(inverses[i], inverses[i - 2], values[i]);

  typename F::Element both, rest[2];  // The inverse of what is left of each chain.
  f.mul(both, inverses[count - 1], inverses[count - 2]);
  invert_lanes(group, both);
  f.mul(rest[(count - 1) % 2], both, inverses[count - 2]);
  f.mul(rest[count % 2], both, inverses[count - 1]);
  for (std::size_t i = count - 1; i >= 2; --i) {
    f.mul(inverses[i], rest[i % 2], inverses[i - 2]);
    f.mul(rest[i % 2], rest[i % 2], values[i]);
  }
  inverses[0] = rest[0];
  inverses[1] = rest[1];
}

// sums[i] = p[i] + q[i mod period], where the line through them has the slope rises[i] / runs[i]. Uses up the rises.
// `sums` may start at p or anywhere after it. Every step is a pass of its own, so that neighbouring products are
// independent.
template <class F>
[[gnu::noinline]] void add_along(const Group<F>& group, typename F::Pair* sums, const typename F::Pair* p,
                                 const typename F::Pair* q, std::size_t period, typename F::Factor* rises,
                                 const typename F::Factor* runs, std::size_t count) {
  const F& f = group.f;
  const Scratch<typename F::Element> slopes(count), x(count);
  invert_all(group, +slopes, runs, count);
  for (std::size_t i = 0; i < count; ++i) f.mul(slopes[i], slopes[i], rises[i]);
  for (std::size_t i = 0, j = 0; i < count; ++i, j = j + 1 < period ? j + 1 : 0) {
    f.sqr_sub(x[i], slopes[i], p[i].x, q[j].x);
  }
  for (std::size_t i = count; i-- > 0;) {
    f.sub(rises[0], p[i].x, x[i]);
    f.mul_sub(sums[i].y, rises[0], slopes[i], p[i].y);
    sums[i].x = x[i];
  }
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

// p[i] += q[i], for finite points with different x.
template <class F>
void add_distinct(const Group<F>& group, typename F::Pair* p, const typename F::Pair* q, std::size_t count) {
  const Scratch<typename F::Factor> rises(count), runs(count);
  for (std::size_t i = 0; i < count; ++i) chord(group, rises[i], runs[i], p[i], q[i]);
  add_along(group, p, p, q, count, +rises, +runs, count);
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
