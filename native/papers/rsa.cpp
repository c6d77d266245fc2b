#include "papers/engines.hpp"
#include "schemes/rsa_key.hpp"

namespace pkbench {
namespace {

Power square_and_multiply(const mpz_class& exponent, const mpz_class& modulus, bool) {
  return [=](const mpz_class& base) {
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
  };
}

// Saxena and Kapoor's split: each thread raises the base to its share of the exponent, and the results are multiplied.
// A share has only log2(threads) bits fewer than the whole.
Power split_exponent(Team& team, PowerFactory* make_power, const mpz_class& exponent, const mpz_class& modulus,
                     bool secret) {
  std::vector<Power> shares;  // Their exponents add up exactly.
  for (int member = 0; member < team.size(); ++member)
    shares.push_back(make_power((exponent + member) / team.size(), modulus, secret));
  return [=, &team](const mpz_class& base) {
    std::vector<mpz_class> factors(team.size());
    team.run(team.size(), [&](int member) { factors[member] = shares[member](base); });
    for (size_t i = 1; i < factors.size(); ++i) factors[0] = factors[0] * factors[i] % modulus;
    return factors[0];
  };
}

class PapersRsaKey final : public Operations {
 public:
  PapersRsaKey(const Key& key, const Case& chosen, Team& team, PowerFactory* make_power)
      : key_(key), splits_crt_(chosen.text("split") == "crt"), team_(team) {
    const auto power = [&](const mpz_class& exponent, const mpz_class& modulus, bool secret) {
      return chosen.text("split") == "exponent" ? split_exponent(team, make_power, exponent, modulus, secret)
                                                : make_power(exponent, modulus, secret);
    };
    encrypt_ = power(key_.e, key_.n, false);
    if (chosen.flag("crt")) {
      halves_[0] = power(key_.dp, key_.p, true);
      halves_[1] = power(key_.dq, key_.q, true);
      decrypt_ = [this](const mpz_class& c) { return by_halves(c); };
    } else {
      decrypt_ = power(key_.reduced_d(), key_.n, true);
    }
  }

  void run(std::string_view operation, const Batch& batch) const override {
    const Power& power = operation == "encrypt" ? encrypt_ : decrypt_;
    for (size_t i = 0; i < batch.count; ++i) write_integer(power(to_integer(batch.input(0, i))), batch.output(0, i));
  }

 private:
  mpz_class by_halves(const mpz_class& c) const {
    mpz_class residues[2];
    const auto half = [&](int i) { residues[i] = halves_[i](c); };
    if (splits_crt_) {
      team_.run(2, half);
    } else {
      half(0);
      half(1);
    }
    return key_.combine(residues[0], residues[1]);
  }

  RsaKey key_;
  bool splits_crt_;
  Team& team_;
  Power encrypt_, decrypt_, halves_[2];
};

class PapersRsa final : public Engine {
 public:
  PapersRsa(const EngineSetup& setup, EngineInfo info, PowerFactory* make_power)
      : chosen_(setup.chosen), team_(setup.team), info_(std::move(info)), make_power_(make_power) {}

  EngineInfo info() const override { return info_; }
  std::unique_ptr<Operations> load(const Key& key) const override {
    return std::make_unique<PapersRsaKey>(key, chosen_, team_, make_power_);
  }

 private:
  const Case chosen_;
  Team& team_;
  const EngineInfo info_;
  PowerFactory* make_power_;
};

}  // namespace

std::unique_ptr<Engine> papers_rsa(const EngineSetup& setup, EngineInfo info, PowerFactory* make_power) {
  return std::make_unique<PapersRsa>(setup, std::move(info), make_power);
}

std::unique_ptr<Engine> textbook_rsa(const EngineSetup& setup) {
  return papers_rsa(setup, {"square-and-multiply/gmp"}, square_and_multiply);
}

}  // namespace pkbench
