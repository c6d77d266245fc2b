#pragma once

#include "field/fixed_width.hpp"
#include "parallel/team.hpp"

namespace pkbench {

// One level of Karatsuba's method, on halves of 32 N bits: three half-products instead of four.
//
//   x1 y0 + x0 y1 = x0 y0 + x1 y1 - (x0 - x1)(y0 - y1)
//
// Differences fit in a half, where the usual sums would not. Given a team, the half-products run on its threads.
template <size_t N>
struct Karatsuba {
  Team* team;

  Limbs<2 * N> operator()(const Limbs<N>& x, const Limbs<N>& y) const {
    const Halves xs(x), ys(y);
    Limbs<N> products[3];
    const auto multiply = [&](int i) { products[i] = schoolbook_product<N>(xs.parts[i], ys.parts[i]); };
    if (team) {
      team->run(team->size(), [&, members = team->size()](int member) {
        for (int i = member; i < 3; i += members) multiply(i);
      });
    } else {
      for (int i = 0; i < 3; ++i) multiply(i);
    }

    auto middle = resized<N + 1>(products[kLow]);
    add_to(middle, resized<N + 1>(products[kHigh]));
    subtract_from(middle, negated_if(xs.negative ^ ys.negative, resized<N + 1>(products[kDifference])));
    auto product = resized<2 * N>(products[kLow]);
#pragma GCC unroll 20
    for (size_t i = 0; i < N; ++i) product[N + i] = products[kHigh][i];
    add_to(product, raised_by_half(middle));
    return product;
  }

 private:
  enum Part { kLow, kHigh, kDifference };
  static constexpr size_t kHalf = (N + 1) / 2;
  // With an odd N the halves meet in the middle of a limb.
  static constexpr bool kSplitsLimb = N % 2 == 1;

  // In two's complement. The signs are random, so a branch on them would be mispredicted half the time.
  template <size_t M>
  static Limbs<M> negated_if(Word condition, Limbs<M> x) {
#pragma GCC unroll 20
    for (Word& limb : x) limb ^= -condition;
    add_to(x, {condition});
    return x;
  }

  struct Halves {
    explicit Halves(const Limbs<N>& x) : parts{resized<kHalf>(x), resized<kHalf, N / 2>(x), {}} {
      Limbs<kHalf>&low = parts[kLow], &high = parts[kHigh], &difference = parts[kDifference];
      if (kSplitsLimb) {
        low.back() &= 0xffffffff;
#pragma GCC unroll 20
        for (size_t i = 0; i < kHalf; ++i) high[i] = high[i] >> 32 | (i + 1 < kHalf ? high[i + 1] << 32 : 0);
      }
      difference = low;
      negative = subtract_from(difference, high);
      difference = negated_if(negative, difference);
    }

    Limbs<kHalf> parts[3];
    Word negative;
  };

  // x * 2^(32 N).
  static Limbs<2 * N> raised_by_half(const Limbs<N + 1>& x) {
    Limbs<2 * N> raised{};
#pragma GCC unroll 20
    for (size_t i = 0; i <= N; ++i) {
      raised[N / 2 + i] = kSplitsLimb ? x[i] << 32 | (i > 0 ? x[i - 1] >> 32 : 0) : x[i];
    }
    return raised;
  }
};

}  // namespace pkbench
