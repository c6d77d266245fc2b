#include "papers/engines.hpp"
#include "schemes/rsa_key.hpp"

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

class GmpRsaKey final : public Operations {
 public:
  GmpRsaKey(const Key& key, const Case& chosen, Team& team, Power* power)
      : key_(key),
        crt_(chosen.flag("crt")),
        splits_crt_(chosen.text("split") == "crt"),
        splits_exponent_(chosen.text("split") == "exponent"),
        team_(team),
        power_(power) {}

  void run(std::string_view operation, const Batch& batch) const override {
    const bool encrypts = operation == "encrypt";
    for (size_t i = 0; i < batch.count; ++i) {
      const mpz_class x = to_integer(batch.input(0, i));
      write_integer(encrypts ? raise(x, key_.e, key_.n)
                    : crt_   ? by_halves(x)
                             : raise(x, key_.d, key_.n),
                    batch.output(0, i));
    }
  }

 private:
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
  Power* power_;
};

class GmpRsa final : public Engine {
 public:
  GmpRsa(const EngineSetup& setup, const char* kernel, Power* power)
      : chosen_(setup.chosen), team_(setup.team), kernel_(kernel), power_(power) {}

  EngineInfo info() const override { return {kernel_}; }
  std::unique_ptr<Operations> load(const Key& key) const override {
    return std::make_unique<GmpRsaKey>(key, chosen_, team_, power_);
  }

 private:
  const Case chosen_;
  Team& team_;
  const char* kernel_;
  Power* power_;
};

}  // namespace

std::unique_ptr<Engine> textbook_rsa(const EngineSetup& setup) {
  return std::make_unique<GmpRsa>(setup, "square-and-multiply/gmp", square_and_multiply);
}

std::unique_ptr<Engine> portable_rsa(const EngineSetup& setup) {
  return std::make_unique<GmpRsa>(setup, "sliding-window/gmp-montgomery", power_mod);
}

}  // namespace pkbench
