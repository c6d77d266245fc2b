// Field arithmetic against GMP, on the long runs of ones and zeros that reach rare carries. Results are fed back in,
// so that values which are not fully reduced are inputs too.
#pragma once

#include "each_form.hpp"

namespace pkbench::batch {

inline Number number_of(const mpz_class& x) {
  Number number{};
  mpz_export(number.word, nullptr, -1, sizeof(Word), 0, 0, x.get_mpz_t());
  return number;
}

struct Awkward {
  Awkward() { gmp_randinit_default(state); }
  ~Awkward() { gmp_randclear(state); }

  size_t below(size_t bound) { return gmp_urandomm_ui(state, bound); }

  mpz_class residue(const mpz_class& p) {
    mpz_class x = below(3);
    if (below(4)) mpz_rrandomb(x.get_mpz_t(), state, bit_length(p) + 1);
    return mod(below(2) ? x : -x, p);
  }

  gmp_randstate_t state;
};

// `scale_bits` undoes Montgomery form, so that the awkward pattern is what the arithmetic really holds.
template <class F>
void check_field(const char* curve_name, int scale_bits) {
  SCOPED_TRACE(curve_name);
  const mpz_class p = curve_named(curve_name).p, unscale = inverse_mod(mpz_class(1) << scale_bits, p);
  ASSERT_TRUE(F::suits(number_of(p)));
  const F f(number_of(p));
  Awkward awkward;
  constexpr int pool = 4, small = 121666;
  typename F::Element elements[pool], factor;
  mpz_class values[pool][F::lanes];
  Number numbers[F::lanes];
  for (Number& number : numbers) number = {{small}};
  f.load(factor, numbers);

  for (int step = 0; step < (F::lanes == 1 ? 30000 : 12000 / F::lanes); ++step) {
    const size_t out = step % pool, i = awkward.below(pool), j = awkward.below(pool), k = awkward.below(pool);
    const auto expect = [&](auto formula) {
      f.store(numbers, elements[out]);
      const Mask zero = f.is_zero(elements[out]);
      for (int lane = 0; lane < F::lanes; ++lane) {
        values[out][lane] = mod(formula(values[i][lane], values[j][lane], values[k][lane], lane), p);
        ASSERT_TRUE(is_equal(numbers[lane], number_of(values[out][lane]))) << "step " << step;
        ASSERT_EQ(zero >> lane & 1, values[out][lane] == 0) << "step " << step;
      }
    };
#define EXPECT_VALUE(formula)                                                                          \
  expect([&]([[maybe_unused]] mpz_class a, [[maybe_unused]] mpz_class b, [[maybe_unused]] mpz_class c, \
             [[maybe_unused]] int lane) -> mpz_class { return formula; })
    auto &result = elements[out], &x = elements[i], &y = elements[j], &z = elements[k];
    typename F::Factor sum, difference;
    mpz_class fresh[F::lanes];
    switch (step < pool ? 0 : awkward.below(18)) {
      case 1:
        f.mul(result, x, y), EXPECT_VALUE(a * b);
        break;
      case 2:
        f.sqr(result, x), EXPECT_VALUE(a * a);
        break;
      case 3:
        f.add(result, x, y), EXPECT_VALUE(a + b);
        break;
      case 4:
        f.add(result, x, y, z), EXPECT_VALUE(a + b + c);
        break;
      case 5:
        f.sub(result, x, y), EXPECT_VALUE(a - b);
        break;
      case 6:
        f.sub(result, x, y, z, z), EXPECT_VALUE(a - b - 2 * c);
        break;
      case 7:
        f.three_halves(result, x), EXPECT_VALUE(3 * a * ((p + 1) / 2));
        break;
      case 8:
        f.mul_small(result, x, factor, small), EXPECT_VALUE(a * small);
        break;
      case 9:
        result = x, f.negate_where(step / 8, result), EXPECT_VALUE(step / 8 >> lane & 1 ? -a : a);
        break;
      case 10:
        f.mul_sub(result, x, y, z), EXPECT_VALUE(a * b - c);
        break;
      case 11:
        f.sqr_sub(result, x, y, z, z), EXPECT_VALUE(a * a - b - 2 * c);
        break;
      case 12:
        f.add(sum, x, y), f.sub(difference, y, z);
        f.mul_sub_mul(result, sum, difference, sum, z), EXPECT_VALUE((a + b) * (b - 2 * c));
        break;
      case 13:
        f.add(sum, x, y), f.sub(difference, y, z);
        f.mul_sub_sqr(result, x, difference, sum), EXPECT_VALUE(a * (b - c) - (a + b) * (a + b));
        break;
      default:
        for (int lane = 0; lane < F::lanes; ++lane)
          numbers[lane] = number_of(fresh[lane] = awkward.residue(p) * unscale % p);
        f.load(result, numbers), EXPECT_VALUE(fresh[lane]);
    }
    if (testing::Test::HasFatalFailure()) return;
  }
}

}  // namespace pkbench::batch
