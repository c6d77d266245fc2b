// Square roots, for encoding blocks as points.
#pragma once

#include "batch/curve/group.hpp"

namespace pkbench::batch {
namespace {

// x = x^exponent, by windows of four bits. The exponent is public.
template <class F>
void raise_vartime(const Group<F>& group, typename F::Element& x, const Number& exponent) {
  typename F::Element powers[16];
  powers[0] = group.one;
  for (int i = 1; i < 16; ++i) group.f.mul(powers[i], powers[i - 1], x);
  x = group.one;
  for (int window = (bit_size(exponent) + 3) / 4; window-- > 0;) {
    for (int i = 0; i < 4; ++i) group.f.sqr(x, x);
    if (const Word digit = exponent.word[window / 16] >> window % 16 * 4 & 15) group.f.mul(x, x, powers[digit]);
  }
}

// A root of each lane that has one; returns those lanes. For p = 3 mod 4, or by Atkin's method for p = 5 mod 8.
template <class F>
Mask square_root(const Group<F>& group, typename F::Element& root, const typename F::Element& square) {
  const F& f = group.f;
  typename F::Element t;
  if (group.curve.p.word[0] % 4 == 3) {
    root = square;
    raise_vartime(group, root, group.curve.root_exponent);
  } else {
    f.add(t, square, square);
    raise_vartime(group, t, group.curve.root_exponent);
    f.mul(root, square, t);
    f.mul(t, root, t);
    f.add(t, t, t);  // A root of -1.
    f.sub(t, t, group.one);
    f.mul(root, root, t);
  }
  f.sqr(t, root);
  f.sub(t, t, square);
  return f.is_zero(t);
}

}  // namespace
}  // namespace pkbench::batch
