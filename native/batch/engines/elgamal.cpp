#include "batch/batch_curve.hpp"
#include "batch/engines/engines.hpp"
#include "parallel/kernel.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench::batch {
namespace {

class BatchElGamal final : public Engine {
 public:
  BatchElGamal(const EngineSetup& setup, const Form* lanes)
      : batch_(setup, lanes),
        point_(batch_.curve.point_bytes()),
        generator_(batch_.tabulate(batch_.curve.generator())),
        characters_(setup.chosen.text("encoding") == "char" ? character_table(batch_.curve) : Buffer{}) {}

  EngineInfo info() const override {
    return {batch_.description(), "constant time, except for encoding the message", max_batch};
  }

  std::unique_ptr<Operations> load(const Key& key) const override {
    return std::make_unique<LoadedKey>(*this, key_part(key, "secret"));
  }

 private:
  class LoadedKey final : public Operations {
   public:
    LoadedKey(const BatchElGamal& engine, const Buffer& secret)
        : engine_(engine), secret_(secret), public_point_(engine.point_) {
      engine.generator_->multiply({public_point_.data()}, one_for_all(secret_), {}, 1);
      table_ = engine.batch_.tabulate(public_point_);
    }

    void run(std::string_view operation, const Batch& batch) const override {
      if (operation == "public_key") return void(std::ranges::copy(public_point_, batch.output(0).begin()));
      const auto step = operation == "encrypt" ? &LoadedKey::encrypt : &LoadedKey::decrypt;
      Buffer messages(std::min(batch.count, max_batch) * engine_.point_);
      in_chunks(batch.count, max_batch,
                [&](size_t first, size_t size) { (this->*step)(batch.part(first, size), messages); });
    }

   private:
    void encrypt(const Batch& batch, MutableBytes messages) const {
      const size_t point = engine_.point_;
      engine_.encode(batch, messages);
      const Scalars k = scalars_in(batch.in[1]);
      uint8_t* pairs = batch.out[0].data;
      engine_.generator_->multiply({pairs, 2 * point}, k, {}, batch.count);
      table_->multiply({pairs + point, 2 * point}, k, {messages.data(), point}, batch.count);
    }

    void decrypt(const Batch& batch, MutableBytes messages) const {
      const size_t point = engine_.point_;
      const uint8_t* pairs = batch.in[0].data;
      engine_.batch_.multiply({messages.data(), point}, one_for_all(secret_), {pairs, 2 * point},
                              {pairs + point, 2 * point}, batch.count);
      for (size_t i = 0; i < batch.count; ++i) decode_block(slice(messages, point / 2, 2 * i), batch.output(0, i));
    }

    const BatchElGamal& engine_;
    const Buffer secret_;
    Buffer public_point_;
    std::unique_ptr<FixedBase> table_;
  };

  void encode(const Batch& batch, MutableBytes points) const {
    const Bytes blocks = batch.input(0);
    if (characters_.empty()) return batch_.encode_vartime(blocks, batch.in[0].size, points);
    for (size_t i = 0; i < blocks.size(); ++i) {
      std::ranges::copy(slice(characters_, point_, blocks[i]), slice(points, point_, i).begin());
    }
  }

  const BatchCurve batch_;
  const size_t point_;
  const std::unique_ptr<FixedBase> generator_;
  const Buffer characters_;
};

}  // namespace

std::unique_ptr<Engine> make_elgamal(const EngineSetup& setup, const Form* lanes) {
  return std::make_unique<BatchElGamal>(setup, lanes);
}

}  // namespace pkbench::batch
