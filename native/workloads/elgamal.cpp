#include "catalogue/algorithms.hpp"
#include "schemes/koblitz.hpp"
#include "support/errors.hpp"
#include "workloads/message.hpp"
#include "workloads/seeded_points.hpp"

namespace pkbench {
namespace {

mpz_class seeded_secret(const Curve& curve, uint64_t seed) { return Seeded(seed).positive_below("secret", 0, curve.n); }

Key to_key(const mpz_class& secret, Bytes public_point) {
  const size_t half = public_point.size() / 2;
  return {{"secret", secret}, {"x", to_integer(public_point.first(half))}, {"y", to_integer(public_point.last(half))}};
}

Key seeded_elgamal_key(const Case& chosen, uint64_t seed) {
  const Curve& curve = curve_named(chosen.text("curve"));
  const mpz_class secret = seeded_secret(curve, seed);
  Buffer point(curve.point_bytes());
  write_multiples_of_generator(curve, secret, point);
  return to_key(secret, point);
}

class ElGamalWorkload final : public Workload {
 public:
  explicit ElGamalWorkload(const WorkloadSetup& setup)
      : chosen_(setup.options.chosen),
        curve_(curve_named(chosen_.text("curve"))),
        message_{setup.seed, size_t(chosen_.number("message_length")),
                 chosen_.text("encoding") == "char" ? 1 : packed_block_bytes(curve_)},
        engine_(implementation_of(chosen_).elgamal.make({curve_, message_.block_bytes, setup.options})),
        key_(load_key(setup.key)),
        nonces_(draw_nonces(setup)) {}

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return message_.blocks(); }
  void write_input(MutableBytes input) const override { message_.write(input); }

  std::vector<Phase> phases() const override {
    const size_t ciphertext_bytes = 2 * curve_.point_bytes();
    const auto encrypt = [this](Range items, Bytes in, MutableBytes out) { key_->encrypt(in, nonces_.of(items), out); };
    const auto decrypt = [this](Range, Bytes in, MutableBytes out) { key_->decrypt(in, out); };
    return {{"encrypt", {message_.block_bytes, ciphertext_bytes, encrypt}},
            message_.recovered_by({ciphertext_bytes, message_.block_bytes, decrypt})};
  }

  Key generate_key(uint64_t seed) const override {
    const mpz_class secret = seeded_secret(curve_, seed);
    return to_key(secret, engine_->make_key(to_bytes(secret, curve_.scalar_bytes()))->public_point());
  }

 private:
  std::unique_ptr<ElGamalKey> load_key(const Key& given) const {
    const mpz_class secret = key_part(given, "secret");
    if (secret == 0 || secret >= curve_.n) throw BadRequest("key: the secret must be from 1 to the order less 1");
    auto key = engine_->make_key(to_bytes(secret, curve_.scalar_bytes()));
    if (to_key(secret, key->public_point()) != given)
      throw BadRequest("key: x and y must be the secret's public point");
    return key;
  }

  Nonces draw_nonces(const WorkloadSetup& setup) const {
    Seeded seeded(setup.seed);
    const bool fresh = chosen_.text("cipher") == "elgamal";
    return Nonces(setup.world.share_of(items()), curve_.scalar_bytes(), [&](size_t index, MutableBytes nonce) {
      write_integer(seeded.positive_below("nonce", fresh ? index : 0, curve_.n), nonce);
    });
  }

  const Case& chosen_;
  const Curve& curve_;
  Message message_;
  std::unique_ptr<ElGamalEngine> engine_;
  std::unique_ptr<ElGamalKey> key_;
  Nonces nonces_;
};

}  // namespace

Benchmark ec_elgamal_benchmark() {
  return {ec_elgamal_algorithm(), seeded_elgamal_key, make_workload<ElGamalWorkload>};
}

}  // namespace pkbench
