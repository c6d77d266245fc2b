#include "algorithms/ec_elgamal/workload.hpp"

#include "algorithms/ec_elgamal/on_points.hpp"
#include "algorithms/shared/curve_settings.hpp"
#include "algorithms/shared/message.hpp"
#include "algorithms/shared/seeded_points.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench {
namespace {

Buffer seeded_secret(const Curve& curve, uint64_t seed) {
  return to_bytes(Seeded(seed).positive_below("secret", 0, curve.n), curve.scalar_bytes());
}

Key elgamal_key(const Buffer& secret, const Buffer& point) {
  const auto middle = point.begin() + point.size() / 2;
  return {{"secret", secret}, {"x", {point.begin(), middle}}, {"y", {middle, point.end()}}};
}

class ElGamalWorkload final : public Workload {
 public:
  explicit ElGamalWorkload(const WorkloadSetup& setup)
      : chosen_(setup.chosen),
        curve_(curve_named(chosen_.text("curve"))),
        message_{setup.seed, size_t(chosen_.number("message_length")),
                 chosen_.text("encoding") == "char" ? 1 : packed_block_bytes(curve_)},
        engine_(make_engine(setup.on_items(items()))),
        key_(load_key(setup.key)),
        nonces_(draw_nonces(setup)) {}

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return message_.blocks(); }
  void write_message(MutableBytes message) const override { message_.write(message); }

  std::vector<Phase> phases() const override {
    const auto encrypt = [this](Range items, const Batch& batch, int) {
      key_->run("encrypt", {batch.count, {batch.input(0), nonces_.of(items)}, {batch.output(0)}});
    };
    const auto decrypt = [this](Range, const Batch& batch, int) { key_->run("decrypt", batch); };
    return message_.phases(2 * curve_.point_bytes(), encrypt, decrypt);
  }

  Metrics sizes() const override {
    return {{"public_key_bytes", curve_.point_bytes()}, {"output_bytes", 2 * curve_.point_bytes()}};
  }

  Key generate_key(uint64_t seed) const override {
    const Buffer secret = seeded_secret(curve_, seed);
    return elgamal_key(secret, public_point(*engine_->load({{"secret", secret}})));
  }

 private:
  std::unique_ptr<Engine> make_engine(const Trial& trial) const {
    auto engine = trial.make_engine(settings_of(curve_));
    if (!trial.offer().lists("encrypt_points")) return engine;
    return with_koblitz_encoding(std::move(engine), curve_, message_.block_bytes);
  }

  Buffer public_point(const Operations& key) const {
    Buffer point(curve_.point_bytes());
    key.run("public_key", {1, {}, {point}});
    return point;
  }

  std::unique_ptr<Operations> load_key(const Key& given) const {
    const mpz_class secret = to_integer(key_part(given, "secret"));
    if (secret == 0 || secret >= curve_.n) throw BadRequest("key: the secret must be from 1 to the order less 1");
    auto key = engine_->load({{"secret", to_bytes(secret, curve_.scalar_bytes())}});
    const Key loaded = elgamal_key({}, public_point(*key));
    const auto agrees = [&](const char* part) {
      return given.contains(part) && to_integer(given.at(part)) == to_integer(loaded.at(part));
    };
    if (given.size() != loaded.size() || !agrees("x") || !agrees("y")) {
      throw BadRequest("key: x and y must be the secret's public point");
    }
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
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Operations> key_;
  Nonces nonces_;
};

}  // namespace

Key seeded_elgamal_key(const Trial& trial, uint64_t seed) {
  const Curve& curve = curve_named(trial.chosen.text("curve"));
  const Buffer secret = seeded_secret(curve, seed);
  Buffer point(curve.point_bytes());
  write_multiples_of_generator(curve, to_integer(secret), point);
  return elgamal_key(secret, point);
}

std::unique_ptr<Workload> elgamal_workload(const WorkloadSetup& setup) {
  return std::make_unique<ElGamalWorkload>(setup);
}

}  // namespace pkbench
