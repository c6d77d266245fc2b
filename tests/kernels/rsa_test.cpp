// The RSA kernels against GMP.
#include "batch/self_test.hpp"
#include "each_form.hpp"

namespace pkbench::batch {
namespace {

struct Rsa : EachForm {
  // The first prime from here on that goes with the exponent.
  static mpz_class prime_from(mpz_class start, const mpz_class& e) {
    do mpz_nextprime(start.get_mpz_t(), start.get_mpz_t());
    while (gcd(start - 1, e) != 1);
    return start;
  }

  static RsaKey key_from(const mpz_class& p_start, const mpz_class& q_start, const mpz_class& e) {
    const mpz_class p = prime_from(p_start, e), q = prime_from(q_start, e);
    return {p * q, e, inverse_mod(e, lcm(p - 1, q - 1)), p, q};
  }

  mpz_class of_bits(int bits) { return random.get_z_bits(bits - 2) + (mpz_class(3) << (bits - 2)); }

  void check(const RsaKey& key, bool crt, size_t count) {
    const size_t size = key.bytes();
    const std::vector<mpz_class> edges{key.n - 1, key.p, 0, key.q, 1, key.n - key.p};
    Buffer messages((count + 1) * size, 0xa5), ciphertexts = messages, encrypted = messages, decrypted = messages;
    for (size_t i = 0; i < count; ++i) {
      const mpz_class m = i % 3 ? edges[(i + count) % edges.size()] : random.get_z_range(key.n);
      write_integer(m, slice(messages, size, i));
      write_integer(power_mod(m, key.e, key.n), slice(ciphertexts, size, i));
    }
    const KeyedRsaKernel kernel(form(), key, crt);
    kernel->encrypt(encrypted.data(), messages.data(), count);
    kernel->decrypt(decrypted.data(), ciphertexts.data(), count);
    EXPECT_EQ(encrypted, ciphertexts) << key.bits() << " bits, " << count << " items";
    EXPECT_EQ(decrypted, messages) << key.bits() << " bits, " << count << " items, crt " << crt;
  }
};

TEST_P(Rsa, AgreesWithGmpAtEverySize) {
  for (int bits : {128, 768, 1024, 1280, 2048, 3072, 4096}) {
    static std::map<int, RsaKey> keys;  // Finding the primes takes longer than the test.
    if (!keys.contains(bits)) keys.emplace(bits, key_from(of_bits(bits / 2), of_bits(bits / 2), 65537));
    check(keys.at(bits), true, 8);
    if (bits <= 2048) check(keys.at(bits), false, 8);
  }
}

TEST_P(Rsa, KeepsItemsApartInShortBatches) {
  const RsaKey key = key_from(of_bits(128), of_bits(128), 65537);
  for (size_t count = 1; count <= 17; ++count) check(key, true, count);
}

TEST_P(Rsa, TakesUnevenPrimesAndOtherExponents) {
  for (bool crt : {true, false}) {
    check(key_from(of_bits(100), of_bits(600), 3), crt, 9);
    check(key_from(of_bits(521), of_bits(70), of_bits(500) | 1), crt, 9);
  }
}

// Primes that fill their limbs leave the least room for values that are not fully reduced.
TEST_P(Rsa, TakesPrimesAtTheEdgeOfALimbCount) {
  for (int bits : {259, 512, 518, 519, 1024, 1040}) {
    const mpz_class top = mpz_class(1) << bits;
    check(key_from(top - 9000, top - 20000, 65537), true, 9);
    check(key_from(top / 2, top - 20000, 65537), bits % 2, 9);
  }
}

// The shares of a split exponent may be even, or zero.
TEST_P(Rsa, RaisesToAnyExponent) {
  const mpz_class n = of_bits(500) | 1, x = random.get_z_range(n);
  for (const mpz_class& exponent : std::vector<mpz_class>{0, 1, 2, 3, 4, 32768, n - 1, n - 2}) {
    const KeyedRsaKernel kernel(form(), exponent, n);
    for (auto raise : {&RsaKernel::encrypt, &RsaKernel::decrypt}) {
      Buffer bytes = to_bytes(x, byte_length(n));
      (*kernel.*raise)(bytes.data(), bytes.data(), 1);
      EXPECT_EQ(bytes, to_bytes(power_mod(x, exponent, n), bytes.size())) << exponent.get_str();
    }
  }
}

TEST_P(Rsa, PassesItsSelfTest) { EXPECT_NO_THROW(check_rsa_kernel(form())); }

ON_FORMS(Rsa, "words", "adx", "avx2", "ifma", "plain");

}  // namespace
}  // namespace pkbench::batch
