#include "papers/engines.hpp"

namespace pkbench {
namespace {

using Power = mpz_class(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus);

mpz_class square_and_multiply(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) {
  const mpz_class reduced = base % modulus;
  mpz_class result = 1, product;
  for (size_t bit = bit_length(exponent); bit-- > 0;) {
    product = result * result;
    result = product % modulus;
    if (!mpz_tstbit(exponent.get_mpz_t(), bit)) continue;
    product = result * reduced;
    result = product % modulus;
  }
  return result;
}

class GmpRsa final : public RsaEngine {
 public:
  GmpRsa(const RsaSetup& setup, const char* kernel, Power* power)
      : key_(setup.key),
        crt_(setup.crt),
        splits_crt_(setup.options.chosen.text("split") == "crt"),
        splits_exponent_(setup.options.chosen.text("split") == "exponent"),
        team_(setup.options.team),
        kernel_(kernel),
        power_(power) {}

  EngineInfo info() const override { return {kernel_}; }

  void encrypt(Bytes messages, MutableBytes ciphertexts) const override {
    transform(messages, ciphertexts, [&](const mpz_class& m) { return raise(m, key_.e, key_.n); });
  }

  void decrypt(Bytes ciphertexts, MutableBytes messages) const override {
    transform(ciphertexts, messages,
              [&](const mpz_class& c) { return crt_ ? by_halves(c) : raise(c, key_.d, key_.n); });
  }

 private:
  template <class Function>
  void transform(Bytes in, MutableBytes out, Function function) const {
    const size_t size = key_.bytes();
    for (size_t i = 0; i < in.size() / size; ++i) {
      write_integer(function(to_integer(slice(in, size, i))), slice(out, size, i));
    }
  }

  mpz_class by_halves(const mpz_class& c) const {
    mpz_class halves[2];
    const auto half = [&](int i) { halves[i] = i == 0 ? raise(c, key_.dp, key_.p) : raise(c, key_.dq, key_.q); };
    if (splits_crt_) {
      team_.run(2, half);
    } else {
      half(0);
      half(1);
    }
    return key_.combine(halves[0], halves[1]);
  }

  // Saxena and Kapoor's split: each thread raises the base to its share of the exponent, and the results are
  // multiplied. A share has only log2(threads) bits fewer than the whole.
  mpz_class raise(const mpz_class& base, const mpz_class& exponent, const mpz_class& modulus) const {
    if (!splits_exponent_) return power_(base, exponent, modulus);
    std::vector<mpz_class> factors(team_.size());
    team_.run(team_.size(), [&](int member) {
      factors[member] = power_(base, (exponent + member) / team_.size(), modulus);  // The shares add up exactly.
    });
    for (size_t i = 1; i < factors.size(); ++i) factors[0] = factors[0] * factors[i] % modulus;
    return factors[0];
  }

  RsaKey key_;
  bool crt_, splits_crt_, splits_exponent_;
  Team& team_;
  const char* kernel_;
  Power* power_;
};

}  // namespace

std::unique_ptr<RsaEngine> textbook_rsa(const RsaSetup& setup) {
  return std::make_unique<GmpRsa>(setup, "square-and-multiply/gmp", square_and_multiply);
}

std::unique_ptr<RsaEngine> portable_rsa(const RsaSetup& setup) {
  return std::make_unique<GmpRsa>(setup, "sliding-window/gmp-montgomery", power_mod);
}

}  // namespace pkbench
