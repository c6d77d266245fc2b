#include <gtest/gtest.h>

#include "curve/curve.hpp"
#include "field/multipliers.hpp"
#include "field/square_root.hpp"
#include "support/seeded.hpp"

namespace pkbench {
namespace {

// Values that carry through every limb, that make Karatsuba's halves equal or zero, and a few of no pattern.
std::vector<mpz_class> awkward_values(const mpz_class& p) {
  std::vector<mpz_class> values = {0, 1, 2, p - 1, p - 2, p / 2, p / 2 + 1};
  const mpz_class half = mpz_class(1) << (32 * mpz_size(p.get_mpz_t()));
  for (const mpz_class& value : std::vector<mpz_class>{half - 1, half, half + 1, half * half - 1, half * (half - 1)}) {
    values.push_back(value % p);
  }
  Seeded seeded(1);
  for (int i = 0; i < 6; ++i) values.push_back(seeded.positive_below("value", i, p));
  return values;
}

void expect_arithmetic_modulo(const mpz_class& p, const AnyField& field) {
  const auto element = [&](const mpz_class& value) { return field.load(to_bytes(mod(value, p), byte_length(p))); };
  const std::vector<mpz_class> values = awkward_values(p);
  for (const mpz_class& x : values) {
    Buffer bytes(byte_length(p));
    field.store(element(x), bytes);
    ASSERT_TRUE(to_integer(bytes) == x);
    ASSERT_EQ(field.sqr(element(x)), element(x * x));
    ASSERT_EQ(field.invert_vartime(element(x)), element(power_mod(x, p - 2, p)));
    for (const mpz_class& y : values) {
      ASSERT_EQ(field.add(element(x), element(y)), element(x + y));
      ASSERT_EQ(field.sub(element(x), element(y)), element(x - y));
      ASSERT_EQ(field.mul(element(x), element(y)), element(x * y));
    }
  }
  EXPECT_EQ(field.one(), element(1));
}

TEST(Field, EveryMultiplierAgreesWithIntegers) {
  for (const Curve& curve : named_curves()) {
    SCOPED_TRACE(curve.name);
    expect_arithmetic_modulo(curve.p, *gmp_field(curve.p));
    expect_arithmetic_modulo(curve.p, *schoolbook_field(curve.p));
    expect_arithmetic_modulo(curve.p, *karatsuba_field(curve.p));
    expect_arithmetic_modulo(curve.p, *montgomery_field(curve.p));
  }
}

TEST(Field, FindsExactlyTheEvenSquareRoots) {
  for (const int p : {23, 29, 97, 257}) {  // 3 mod 4, 5 mod 8, and 1 mod 8 twice.
    std::vector<int> roots(p, -1);
    for (int root = 0; root < p; root += 2) roots[root * root % p] = root;
    for (int value = 0; value < p; ++value) EXPECT_EQ(even_square_root(value, p).value_or(-1).get_si(), roots[value]);
  }
}

}  // namespace
}  // namespace pkbench
