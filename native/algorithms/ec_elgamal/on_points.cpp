#include "algorithms/ec_elgamal/on_points.hpp"

#include "parallel/kernel.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench {
namespace {

class EncodingEngine final : public Engine {
 public:
  EncodingEngine(std::unique_ptr<Engine> on_points, const Curve& curve, size_t block_bytes)
      : on_points_(std::move(on_points)),
        curve_(curve),
        characters_(block_bytes == 1 ? character_table(curve) : Buffer()) {}

  EngineInfo info() const override { return on_points_->info(); }
  std::unique_ptr<Operations> load(const Key& key) const override { return std::make_unique<LoadedKey>(*this, key); }

 private:
  // Enough points to spread a library's own set-up for a call thin.
  static constexpr size_t kPointsPerCall = 1024;

  class LoadedKey final : public Operations {
   public:
    LoadedKey(const EncodingEngine& engine, const Key& key) : engine_(engine), key_(engine.on_points_->load(key)) {}

    void run(std::string_view operation, const Batch& batch) const override {
      if (operation == "public_key") return key_->run(operation, batch);
      const size_t size = engine_.curve_.point_bytes();
      Buffer points;
      in_chunks(batch.count, kPointsPerCall, [&](size_t first, size_t count) {
        const Batch some = batch.part(first, count);
        points.resize(count * size);
        if (operation == "encrypt") {
          for (size_t i = 0; i < count; ++i) engine_.encode(some.input(0, i), slice(points, size, i));
          key_->run("encrypt_points", {count, {points, some.input(1)}, {some.output(0)}});
        } else {
          key_->run("decrypt_points", {count, {some.input(0)}, {points}});
          for (size_t i = 0; i < count; ++i) decode_block(slice(points, size / 2, 2 * i), some.output(0, i));
        }
      });
    }

   private:
    const EncodingEngine& engine_;
    const std::unique_ptr<Operations> key_;
  };

  void encode(Bytes block, MutableBytes point) const {
    if (characters_.empty()) return encode_block(curve_, block, point);
    std::ranges::copy(slice(characters_, point.size(), block[0]), point.begin());
  }

  const std::unique_ptr<Engine> on_points_;
  const Curve& curve_;
  const Buffer characters_;
};

}  // namespace

std::unique_ptr<Engine> with_koblitz_encoding(std::unique_ptr<Engine> on_points, const Curve& curve,
                                              size_t block_bytes) {
  return std::make_unique<EncodingEngine>(std::move(on_points), curve, block_bytes);
}

}  // namespace pkbench
