#include <numeric>

#include "batch/engines/engines.hpp"
#include "batch/engines/key_pairs.hpp"
#include "parallel/kernel.hpp"
#include "support/random.hpp"

namespace pkbench::batch {
namespace {

// What ECDH does on either form of curve, in batches.
class BatchEcdh : public Engine {
 public:
  BatchEcdh(const EngineSetup& setup, const Form* lanes) : pairs_(setup, lanes) {}

  EngineInfo info() const override { return {pairs_.batch.description(), "constant time", max_batch}; }

  void run(std::string_view operation, const Batch& batch) const override {
    in_chunks(batch.count, max_batch, [&](size_t first, size_t count) {
      const Batch some = batch.part(first, count);
      if (operation == "keypair") {
        draw_secrets(some.output(0));
      } else {
        std::ranges::copy(some.input(0), some.output(0).begin());
      }
      write_public_keys(some);
    });
  }

  std::unique_ptr<Operations> load(const Key& key) const override {
    return std::make_unique<LoadedKey>(*this, scalar_of(key));
  }

 protected:
  virtual void draw_secrets(MutableBytes secrets) const = 0;
  virtual void write_public_keys(const Batch& pairs) const = 0;
  virtual Buffer scalar_of(const Key& key) const = 0;
  virtual void derive(Bytes scalar, const Batch& batch) const = 0;

  const KeyPairs pairs_;

 private:
  struct LoadedKey final : Operations {
    LoadedKey(const BatchEcdh& its_engine, Buffer its_scalar) : engine(its_engine), scalar(std::move(its_scalar)) {}

    void run(std::string_view, const Batch& batch) const override {
      in_chunks(batch.count, max_batch,
                [&](size_t first, size_t count) { engine.derive(scalar, batch.part(first, count)); });
    }

    const BatchEcdh& engine;
    const Buffer scalar;
  };
};

class WeierstrassEcdh final : public BatchEcdh {
 public:
  using BatchEcdh::BatchEcdh;

 private:
  void draw_secrets(MutableBytes secrets) const override { pairs_.draw_secrets(secrets); }
  void write_public_keys(const Batch& pairs) const override { pairs_.write_public_keys(pairs); }
  Buffer scalar_of(const Key& key) const override { return pairs_.secret_of(key); }

  void derive(Bytes scalar, const Batch& batch) const override {
    const size_t point = pairs_.point_bytes;
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes peer = batch.input(0, i);
      if (peer[0] != KeyPairs::kUncompressed || is_infinity(peer.last(point))) throw_off_curve();
    }
    Buffer products(batch.count * point);
    pairs_.batch.multiply({products.data(), point}, one_for_all(scalar), {batch.in[0].data + 1, 1 + point}, {},
                          batch.count);
    for (size_t i = 0; i < batch.count; ++i)
      std::ranges::copy(slice(products, point / 2, 2 * i), batch.output(0, i).begin());
  }
};

// RFC 7748, whose numbers are little-endian where the kernels' are big-endian.
class X25519 final : public BatchEcdh {
 public:
  using BatchEcdh::BatchEcdh;

 private:
  static constexpr size_t kSize = 32;

  static void clamp(Bytes secret, MutableBytes scalar) {
    std::ranges::reverse_copy(secret, scalar.begin());
    scalar.front() = (scalar.front() & 0x7f) | 0x40;
    scalar.back() &= 0xf8;
  }

  // The top bit is ignored, and the 19 numbers from p up stand for 0 to 18.
  static void read_coordinate(Bytes peer, MutableBytes x) {
    constexpr uint8_t kLowestOfP = 0xed;
    std::ranges::reverse_copy(peer, x.begin());
    x.front() &= 0x7f;
    if (x.front() < 0x7f || !is_infinity(x.subspan(1, kSize - 2)) || x.back() < kLowestOfP) return;
    std::ranges::fill(x.first(kSize - 1), 0);
    x.back() -= kLowestOfP;
  }

  void draw_secrets(MutableBytes secrets) const override { fill_random(secrets); }

  void write_public_keys(const Batch& pairs) const override {
    Buffer scalars(pairs.count * kSize), points(pairs.count * 2 * kSize);
    for (size_t i = 0; i < pairs.count; ++i) clamp(pairs.output(0, i), slice(scalars, kSize, i));
    pairs_.generator->multiply({points.data(), 2 * kSize}, scalars_in({scalars.data(), kSize}), {}, pairs.count);
    for (size_t i = 0; i < pairs.count; ++i)
      std::ranges::reverse_copy(slice(points, kSize, 2 * i), pairs.output(1, i).begin());
  }

  Buffer scalar_of(const Key& key) const override {
    Buffer scalar(kSize);
    clamp(key_part(key, "secret"), scalar);
    return scalar;
  }

  void derive(Bytes scalar, const Batch& batch) const override {
    Buffer xs(batch.count * kSize);
    for (size_t i = 0; i < batch.count; ++i) read_coordinate(batch.input(0, i), slice(xs, kSize, i));
    pairs_.batch.multiply_x({xs.data(), kSize}, one_for_all(scalar), batch.count);
    for (size_t i = 0; i < batch.count; ++i) {
      const Bytes x = slice(xs, kSize, i);
      if (std::reduce(x.begin(), x.end(), 0, std::bit_or()) == 0) throw BadRequest("a point has a small order");
      std::ranges::reverse_copy(x, batch.output(0, i).begin());
    }
  }
};

}  // namespace

std::unique_ptr<Engine> make_ecdh(const EngineSetup& setup, const Form* lanes) {
  const Curve& curve = curve_named(setup.chosen.text("curve"));
  if (curve.is_montgomery()) return std::make_unique<X25519>(setup, lanes);
  return std::make_unique<WeierstrassEcdh>(setup, lanes);
}

}  // namespace pkbench::batch
