#include <gtest/gtest.h>

#include "schemes/koblitz.hpp"
#include "schemes/oaep.hpp"
#include "schemes/pss.hpp"
#include "schemes/rsa_key.hpp"
#include "support/errors.hpp"

namespace pkbench {
namespace {

TEST(Oaep, GivesBackEveryLengthThatFits) {
  Oaep oaep("SHA256");
  const Buffer seed(oaep.seed_bytes(), 7);
  Buffer encoded(80);
  for (size_t length = 0; length + oaep.overhead() <= encoded.size(); ++length) {
    const Buffer message(length, length % 3);  // Zeros and ones look like padding.
    oaep.encode(message, seed, encoded);
    EXPECT_TRUE(std::ranges::equal(oaep.decode(encoded).value(), message));
  }
  EXPECT_THROW(oaep.encode(Buffer(15), seed, encoded), BadRequest);
}

TEST(Oaep, RefusesAChangeToAnyByte) {
  Oaep oaep("SHA1");
  for (size_t i = 0; i < 64; ++i) {
    Buffer encoded(64);
    oaep.encode(Buffer(5, 9), Buffer(oaep.seed_bytes(), 7), encoded);
    encoded[i] ^= 1;
    EXPECT_FALSE(oaep.decode(encoded)) << i;
  }
}

TEST(Pss, FitsBelowAnyModulusAndRefusesAChangeToAnyByte) {
  const Buffer message(5, 9), salt(Pss::kHashBytes, 7);
  for (size_t bits = 1024; bits <= 1032; ++bits) {
    Pss pss(bits);
    Buffer encoded((bits + 7) / 8);
    pss.encode(message, salt, encoded);
    EXPECT_LT(bit_length(to_integer(encoded)), bits);
    for (size_t i = 0; i <= encoded.size(); ++i) {
      Buffer number = encoded;
      if (i < number.size()) number[i] ^= 1;
      EXPECT_EQ(pss.verify(message, number), i == number.size()) << bits << " bits, byte " << i;
    }
  }
}

TEST(Koblitz, EncodesTheLeastAndGreatestBlockOnEveryCurve) {
  for (const Curve& curve : named_curves()) {
    for (const uint8_t byte : {0x00, 0xff}) {
      const Buffer block(packed_block_bytes(curve), byte);
      Buffer point(curve.point_bytes()), decoded(block.size());
      encode_block(curve, block, point);
      const Bytes x = slice(point, curve.field_bytes(), 0);
      const mpz_class y = to_integer(slice(point, curve.field_bytes(), 1));
      EXPECT_TRUE(to_integer(x) < curve.p && y % 2 == 0 && y * y % curve.p == curve.y_squared(to_integer(x)));
      decode_block(x, decoded);
      EXPECT_EQ(decoded, block) << curve.name;
    }
  }
}

TEST(RsaKey, HasExactlyTheSizeAskedFor) {
  for (size_t bits = 128; bits < 200; ++bits) EXPECT_EQ(generate_rsa_key(bits, bits).bits(), bits);
}

TEST(RsaKey, RefusesNumbersThatDoNotFit) {
  EXPECT_TRUE(RsaKey(55, 3, 7, 5, 11).combine(2, 9) == 42);
  EXPECT_THROW(RsaKey(55, 3, 9, 5, 11), BadRequest);
  EXPECT_THROW(RsaKey(57, 3, 7, 5, 11), BadRequest);
  EXPECT_THROW(RsaKey(25, 3, 3, 5, 5), BadRequest);
  EXPECT_THROW(RsaKey(11, 3, 7, 1, 11), BadRequest);
}

}  // namespace
}  // namespace pkbench
