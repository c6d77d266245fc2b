// The fields on words and in wide lanes.
#include "batch/vector/plain.hpp"
// The lane code is written over the instructions above.
#include "batch/field/lane_field.hpp"
#include "batch/field/word_arithmetic.hpp"
#include "batch/field/word_field.hpp"
#include "check_field.hpp"
#ifdef __x86_64__
#include "batch/field/adx_arithmetic.hpp"
#endif

namespace pkbench::batch {
namespace {

TEST(Fields, OnWords) {
  check_field<WordField<MontgomeryWords<1>>>("toy-64", 64);
  check_field<WordField<MontgomeryWords<4>>>("secp256k1", 256);
  check_field<WordField<P521Words>>("P-521", 0);
}

#ifdef __x86_64__
TEST(Fields, OnAdx) {
  if (!runnable_form("adx")) GTEST_SKIP() << "this CPU lacks ADX";
  check_field<WordField<P256Adx>>("P-256", 256);
  check_field<WordField<FoldingAdx>>("secp256k1", 0);
  check_field<WordField<FoldingAdx>>("Curve25519", 0);
}
#endif

TEST(Fields, InLanes) {
  check_field<LaneField<P256Prime>>("P-256", 260);
  check_field<LaneField<P384Prime>>("P-384", 416);
  check_field<LaneField<AnyPrime<10>>>("brainpoolP512r1", 520);
  for (const char* name : {"secp256k1", "Curve25519", "M-221"}) check_field<LaneField<PseudoMersennePrime<5>>>(name, 0);
  check_field<LaneField<PseudoMersennePrime<11>>>("P-521", 0);
}

TEST(Fields, ShapesRefuseOtherPrimes) {
  EXPECT_FALSE(LaneField<P256Prime>::suits(number_of(curve_named("secp256k1").p)));
  EXPECT_FALSE(LaneField<P384Prime>::suits(number_of(curve_named("P-256").p)));
  EXPECT_FALSE(LaneField<PseudoMersennePrime<5>>::suits(number_of(curve_named("P-224").p)));
  EXPECT_FALSE(LaneField<AnyPrime<10>>::suits(number_of(curve_named("P-521").p)));
}

TEST(Fields, Invert) {
  Awkward awkward;
  for (const Curve& curve : named_curves()) {
    for (int i = 0; i < 2000; ++i) {
      const mpz_class x = awkward.residue(curve.p);
      if (x == 0) continue;
      ASSERT_TRUE(is_equal(inverse(number_of(x), number_of(curve.p)), number_of(inverse_mod(x, curve.p))))
          << curve.name << ", " << x.get_str(16);
    }
  }
}

}  // namespace
}  // namespace pkbench::batch
