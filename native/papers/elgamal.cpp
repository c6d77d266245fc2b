#include "papers/arithmetic.hpp"
#include "papers/engines.hpp"
#include "parallel/kernel.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench {
namespace {

class PapersElGamal final : public Engine {
 public:
  explicit PapersElGamal(const EngineSetup& setup)
      : curve(curve_named(setup.chosen.text("curve"))),
        arithmetic(curve, setup),
        group(*arithmetic.group),
        generator(group.load(curve.generator())),
        block_bytes(setup.chosen.text("encoding") == "char" ? 1 : packed_block_bytes(curve)),
        shares_one_point(setup.chosen.text("cipher") == "shared-point") {
    // The shared-point cipher is defined with a look-up table, so there even the textbook has one.
    if (block_bytes == 1 && (shares_one_point || setup.chosen.text("implementation") != "textbook")) {
      const Buffer table = character_table(curve);
      for (size_t i = 0; i < 256; ++i) characters_.push_back(group.load(slice(table, curve.point_bytes(), i)));
    }
  }

  EngineInfo info() const override { return {arithmetic.description()}; }
  std::unique_ptr<Operations> load(const Key& key) const override;

  Point encode(Bytes block) const {
    if (!characters_.empty()) return characters_[block[0]];
    Buffer point(curve.point_bytes());
    encode_block(curve, block, point);
    return group.load(point);
  }

  void decode(std::span<Point> points, MutableBytes blocks) const {
    Buffer stored(points.size() * curve.point_bytes());
    group.store(points, stored);
    for (size_t i = 0; i < points.size(); ++i) {
      decode_block(slice(stored, curve.field_bytes(), 2 * i), slice(blocks, block_bytes, i));
    }
  }

  const Curve& curve;
  const Arithmetic arithmetic;
  const Group& group;
  const Point generator;
  const size_t block_bytes;
  const bool shares_one_point;

 private:
  std::vector<Point> characters_;
};

// ElGamal proper, with a fresh nonce for each block.
class FreshNonceKey : public Operations {
 public:
  FreshNonceKey(const PapersElGamal& engine, Bytes secret)
      : engine_(engine),
        group_(engine.group),
        point_bytes_(engine.curve.point_bytes()),
        secret_(secret.begin(), secret.end()),
        public_bytes_(point_bytes_),
        public_(product(secret, engine.generator)) {
    group_.store({&public_, 1}, public_bytes_);
  }

  void run(std::string_view operation, const Batch& batch) const override {
    if (operation == "encrypt") return encrypt(batch.input(0), batch.input(1), batch.output(0));
    if (operation == "decrypt") return decrypt(batch.input(0), batch.output(0));
    std::ranges::copy(public_bytes_, batch.output(0).begin());
  }

 protected:
  virtual void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const {
    in_chunks(blocks.size() / engine_.block_bytes, kPointsPerChunk, [&](size_t first, size_t count) {
      const Bytes chunk_nonces = slice(nonces, secret_.size(), first, count);
      std::vector<Point> hints(count, engine_.generator), masks(count, public_), pairs;
      engine_.arithmetic.multiply(chunk_nonces, hints);
      engine_.arithmetic.multiply(chunk_nonces, masks);
      for (size_t i = 0; i < count; ++i) {
        pairs.push_back(hints[i]);
        pairs.push_back(group_.add(masks[i], engine_.encode(slice(blocks, engine_.block_bytes, first + i))));
      }
      group_.store(pairs, slice(ciphertexts, 2 * point_bytes_, first, count));
    });
  }

  virtual void decrypt(Bytes ciphertexts, MutableBytes blocks) const {
    in_chunks(blocks.size() / engine_.block_bytes, kPointsPerChunk, [&](size_t first, size_t count) {
      Buffer secrets;
      std::vector<Point> points;
      for (size_t i = first; i < first + count; ++i) {
        secrets.insert(secrets.end(), secret_.begin(), secret_.end());
        points.push_back(load(ciphertexts, 2 * i));
      }
      engine_.arithmetic.multiply(secrets, points);
      for (size_t i = 0; i < count; ++i) {
        points[i] = group_.add(group_.negate(points[i]), load(ciphertexts, 2 * (first + i) + 1));
      }
      engine_.decode(points, slice(blocks, engine_.block_bytes, first, count));
    });
  }

  Point load(Bytes points, size_t index) const { return group_.load(slice(points, point_bytes_, index)); }

  Point product(Bytes scalar, Point point) const {
    engine_.arithmetic.multiply(scalar, {&point, 1});
    return point;
  }

  const PapersElGamal& engine_;
  const Group& group_;
  size_t point_bytes_;
  Buffer secret_, public_bytes_;
  Point public_;
};

// Al-Khatib and Saif's cipher: every nonce is the sender's one secret, so one product masks the whole batch and equal
// characters give equal ciphertexts. It is a substitution cipher.
class SharedPointKey final : public FreshNonceKey {
 public:
  using FreshNonceKey::FreshNonceKey;

 private:
  void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const override {
    if (blocks.empty()) return;
    const Bytes sender_secret = nonces.first(secret_.size());
    Point sender = product(sender_secret, engine_.generator);
    Buffer sender_bytes(point_bytes_);
    group_.store({&sender, 1}, sender_bytes);  // Leaves it affine, so the chunks need not convert it again.
    const Point mask = product(sender_secret, public_);
    in_chunks(blocks.size() / engine_.block_bytes, kPointsPerChunk, [&](size_t first, size_t count) {
      std::vector<Point> pairs(2 * count, sender);
      for (size_t i = 0; i < count; ++i) {
        pairs[2 * i + 1] = group_.add(mask, engine_.encode(slice(blocks, engine_.block_bytes, first + i)));
      }
      group_.store(pairs, slice(ciphertexts, 2 * point_bytes_, first, count));
    });
  }

  void decrypt(Bytes ciphertexts, MutableBytes blocks) const override {
    if (blocks.empty()) return;
    const Point unmask = group_.negate(product(secret_, load(ciphertexts, 0)));
    in_chunks(blocks.size() / engine_.block_bytes, kPointsPerChunk, [&](size_t first, size_t count) {
      std::vector<Point> points(count);
      for (size_t i = 0; i < count; ++i) points[i] = group_.add(unmask, load(ciphertexts, 2 * (first + i) + 1));
      engine_.decode(points, slice(blocks, engine_.block_bytes, first, count));
    });
  }
};

std::unique_ptr<Operations> PapersElGamal::load(const Key& key) const {
  const Bytes secret = key_part(key, "secret");
  if (shares_one_point) return std::make_unique<SharedPointKey>(*this, secret);
  return std::make_unique<FreshNonceKey>(*this, secret);
}

}  // namespace

std::unique_ptr<Engine> papers_elgamal(const EngineSetup& setup) { return std::make_unique<PapersElGamal>(setup); }

}  // namespace pkbench
