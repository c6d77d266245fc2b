// The narrow lanes' arithmetic against GMP, at the very bounds that it states. This build also asserts those bounds.
#include "batch/vector/avx2.hpp"
// The lane code is written over the instructions above.
#include "batch/field/narrow_field.hpp"
#include "batch/rsa/kernel.hpp"
#include "batch/rsa/narrow_integers.hpp"
#include "check_field.hpp"

namespace pkbench::batch {
namespace {

template <class Limb>
mpz_class value_of(const Lanes* limbs, int count, int bits, int lane) {
  mpz_class value;
  while (count-- > 0) value = (value << bits) + static_cast<Limb>(limbs[count][lane]);
  return value;
}

template <class Prime>
void check_extremes(const char* curve_name) {
  SCOPED_TRACE(curve_name);
  using F = NarrowField<Prime>;
  const int scale_bits = Prime::folds ? 0 : F::limbs * F::radix_bits;
  check_field<F>(curve_name, scale_bits);

  const mpz_class p = curve_named(curve_name).p, unscale = inverse_mod(mpz_class(1) << scale_bits, p);
  Awkward awkward;
  // Every limb at the top of its range, every limb at the bottom, or each at either.
  const auto make_extreme = [&](typename F::Factor& x, bool is_element) {
    for (int lane = 0; lane < F::lanes; ++lane) {
      const size_t pattern = awkward.below(3);
      for (int i = 0; i < F::limbs; ++i) {
        const bool top = pattern == 2 ? awkward.below(2) : pattern;
        const long bound = top ? F::factor_bound(i) : -F::factor_bound(i);
        x.limb[i][lane] = is_element ? (bound + static_cast<long>(F::p_limb(i)) + !top) >> 1 : bound;
      }
    }
  };
  for (int step = 0; step < 100; ++step) {
    typename F::Factor factors[4], sum;
    typename F::Element terms[4], result;
    for (auto& factor : factors) make_extreme(factor, false);
    for (auto& term : terms) make_extreme(term, true);
    const auto expect = [&](auto formula) {
      Number numbers[F::lanes];
      F::store(numbers, result);
      for (int lane = 0; lane < F::lanes; ++lane) {
        const auto at = [&](const F::Factor& x) -> mpz_class {
          return value_of<long>(x.limb, F::limbs, F::radix_bits, lane) * unscale;
        };
        ASSERT_TRUE(is_equal(numbers[lane], number_of(mod(formula(at), p)))) << "step " << step;
      }
    };
#define EXPECT_RESULT(formula) expect([&](auto at) -> mpz_class { return formula; })
    const auto &a = factors[0], &b = factors[1], &c = factors[2], &d = factors[3];
    const auto &w = terms[0], &x = terms[1], &y = terms[2], &z = terms[3];
    F::mul_sub(result, a, b, x), EXPECT_RESULT(at(a) * at(b) - at(x));
    F::sqr_sub(result, a, x, y, z), EXPECT_RESULT(at(a) * at(a) - at(x) - at(y) - at(z));
    F::mul_sub_mul(result, a, b, c, d), EXPECT_RESULT(at(a) * at(b) - at(c) * at(d));
    F::mul_sub_sqr(result, a, b, c), EXPECT_RESULT(at(a) * at(b) - at(c) * at(c));
    F::add(result, x, y, z), EXPECT_RESULT(at(x) + at(y) + at(z));
    F::sub(result, w, x, y, z), EXPECT_RESULT(at(w) - at(x) - at(y) - at(z));
    F::three_halves(result, x), EXPECT_RESULT(3 * at(x) * ((p + 1) / 2));
    F::add(sum, x, y), F::sqr(result, sum), EXPECT_RESULT((at(x) + at(y)) * (at(x) + at(y)));
    result = x, F::negate_where(~Mask{0}, result), EXPECT_RESULT(-at(x));
    if (Prime::folds) F::mul_small(result, a, x, (1 << 29) - 1), EXPECT_RESULT(at(a) * ((1 << 29) - 1));
    if (testing::Test::HasFatalFailure()) return;
  }
}

TEST(Narrow, FieldsAreRightAtTheirBounds) {
  check_extremes<NarrowP256>("P-256");
  check_extremes<NarrowSecp256k1>("secp256k1");
  check_extremes<NarrowCurve25519>("Curve25519");
  check_extremes<NarrowP384>("P-384");
  check_extremes<NarrowP521>("P-521");
}

TEST(Narrow, ALimbPastItsBoundEndsTheCheckingBuild) {
  using F = NarrowField<NarrowP256>;
  F::Element x{};
  x.limb[3][2] = F::factor_bound(3) + 1;
  EXPECT_DEATH(F::sqr(x, x), "");
}

// Limbs of all ones fill the columns of a product. Those of the modulus, and of 2^-29, are nearly all ones too, and
// each column is raised until its multiplier is.
TEST(Narrow, IntegersHaveRoomForTheLargestLimbs) {
  using A = NarrowIntegers;
  constexpr int bits = A::radix_bits;
  for (int n : {18, 36, 54, 72, 90, 108, 126, 144, A::limbs_for(max_lane_rsa_bits)}) {
    SCOPED_TRACE(n);
    const mpz_class r = mpz_class(1) << bits * n, p = r / 16 - (1 << bits) + 1, ones = r / 4 - 1;
    const Scratch<Lanes> a(n), modulus((1 + A::prepared_numbers) * n), t(2 * n), out(n);
    const auto load = [&](Lanes* to, const mpz_class& x) {
      A::load(to, n, shortest_bytes(x).data(), byte_length(x), 1);
    };
    load(a, ones);
    A::multiply(t, a, a, n);
    EXPECT_TRUE(value_of<Word>(t, 2 * n, bits, 0) == ones * ones);
    A::square(t, a, n);
    EXPECT_TRUE(value_of<Word>(t, 2 * n, bits, 0) == ones * ones);

    const Word inverse = negated_inverse(mpz_class(p % (mpz_class(1) << 64)).get_ui()), mask = (1 << bits) - 1;
    load(modulus, p);
    A::prepare(modulus, inverse, n);
    const mpz_class radix_inverse = inverse_mod(1 << bits, p);
    ASSERT_TRUE(value_of<Word>(modulus + n + 1, n, bits, 0) == radix_inverse);
    mpz_class rest = ones * ones;
    for (int i = 0; i < n - 1; ++i) {
      const Word raise = mask - mpz_class(rest & mask).get_ui();
      t[i] += raise;
      rest = ((rest + raise) >> bits) + mask * radix_inverse;
    }
    const mpz_class wide = value_of<Word>(t, 2 * n, bits, 0);
    A::reduce(out, t, modulus, inverse, n);
    EXPECT_TRUE(mod(value_of<Word>(out, n, bits, 0) * r - wide, p) == 0);
  }
}

}  // namespace
}  // namespace pkbench::batch
