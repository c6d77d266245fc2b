#include "scalar/methods.hpp"
#include "tiny_curve.hpp"

namespace pkbench {
namespace {

int value_of(const Digits& digits) {
  int value = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) value = 2 * value + *digit;
  return value;
}

TEST(Recoding, MofAlternatesInSignAndIsTheSameFromBothEnds) {
  for (int k = 0; k < 1 << 11; ++k) {
    Digits digits = mof_right_to_left(to_bytes(k, 2));
    ASSERT_EQ(value_of(digits), k);
    ASSERT_EQ(digits, mof_left_to_right(to_bytes(k, 3)));
    std::erase(digits, 0);
    for (size_t i = 0; i < digits.size(); ++i) ASSERT_EQ(digits[i], i % 2 == 0 ? -1 : 1);
  }
}

TEST(Recoding, WindowsGiveFewSmallOddDigits) {
  for (int window = 2; window <= 8; ++window) {
    for (int k = 0; k < 1 << 11; ++k) {
      const Digits naf = wnaf(to_bytes(k, 2), window), mof = wmof(to_bytes(k, 2), window);
      for (const Digits& digits : {naf, mof}) {
        ASSERT_EQ(value_of(digits), k);
        for (const int digit : digits) ASSERT_TRUE(digit == 0 || (digit % 2 && std::abs(digit) < 1 << (window - 1)));
      }
      // Both have the least weight that these digits allow.
      ASSERT_EQ(std::ranges::count(naf, 0), std::ranges::count(mof, 0));
      for (size_t i = 0, next_allowed = 0; i < naf.size(); ++i) {
        if (naf[i] == 0) continue;
        ASSERT_GE(i, next_allowed);
        next_allowed = i + window;
      }
    }
  }
}

// Scalars go well past the group's order, so sums meet P + P, P - P and infinity on the way.
void expect_every_product(const TinyCurve& tiny, const Group& group, const ScalarMethod& multiply) {
  for (const auto base : tiny.points()) {
    Buffer scalars, expected;
    TinyCurve::Plain product;
    for (int k = 0; k < 66; ++k, product = tiny.add(product, base)) {
      scalars.push_back(k);
      expected.insert(expected.end(), {uint8_t(product.x), uint8_t(product.y)});
    }
    std::vector<Point> points(scalars.size(), group.load(base.bytes()));
    multiply(scalars, points);
    ASSERT_EQ(stored(group, points), expected);
  }
}

TEST(Scalar, EveryMethodGivesEveryProduct) {
  const auto team = waiting_team(Placement({}, 2));
  for (const TinyCurve& tiny : {kTinyCurves[0], kTinyCurves[3]}) {
    const auto field = gmp_field(tiny.p);
    const auto group = make_group(tiny.curve(), *field, "jacobian");
    expect_every_product(tiny, *group, montgomery_ladder(*group));
    for (const char* method : {"binary", "naf", "wnaf", "mof", "mof-right-to-left", "mof-left-to-right", "wmof"}) {
      SCOPED_TRACE(std::string(tiny.name) + " " + method);
      expect_every_product(tiny, *group, add_subtract(*group, recoding_of(method, 4)));
      expect_every_product(tiny, *group, pipeline(*group, recoding_of(method, 4), *team));
    }
  }
}

}  // namespace
}  // namespace pkbench
