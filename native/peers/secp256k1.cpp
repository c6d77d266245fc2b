#include <secp256k1.h>

#include <algorithm>
#include <array>
#include <optional>

#include "peers/encoder.hpp"
#include "peers/engines.hpp"
#include "support/errors.hpp"

namespace pkbench::peers {
namespace {

// The library's points are public keys, which cannot be infinity.
class Secp256k1 {
 public:
  using Point = std::optional<secp256k1_pubkey>;
  static constexpr size_t scalar_bytes = 32, point_bytes = 64;

  explicit Secp256k1(const Curve& curve) {
    if (curve.name != "secp256k1") throw Unsupported("libsecp256k1 has only secp256k1");
  }

  static EngineInfo info(const std::string& kernel, const std::string& work) {
    return {kernel, "libsecp256k1 " PKBENCH_SECP256K1_VERSION, work + "; one inversion for each point"};
  }

  Point parse(Bytes point) const {
    if (is_infinity(point)) return {};
    std::array<uint8_t, 1 + point_bytes> tagged{SECP256K1_TAG_PUBKEY_UNCOMPRESSED};
    std::ranges::copy(point, tagged.begin() + 1);
    secp256k1_pubkey parsed;
    if (!secp256k1_ec_pubkey_parse(context_.get(), &parsed, tagged.data(), tagged.size())) throw_off_curve();
    return parsed;
  }

  void write(const Point& point, MutableBytes out) const {
    if (!point) return write_infinity(out);
    std::array<uint8_t, 1 + point_bytes> tagged;
    size_t size = tagged.size();
    secp256k1_ec_pubkey_serialize(context_.get(), tagged.data(), &size, &*point, SECP256K1_EC_UNCOMPRESSED);
    std::copy(tagged.begin() + 1, tagged.end(), out.begin());
  }

  Point times_generator(Bytes scalar) const {
    secp256k1_pubkey product;
    require_in_range(secp256k1_ec_pubkey_create(context_.get(), &product, scalar.data()));
    return product;
  }

  // Faster than secp256k1_ecdh, which is the constant-time way.
  Point times(Bytes scalar, Point point) const {
    if (point) require_in_range(secp256k1_ec_pubkey_tweak_mul(context_.get(), &*point, scalar.data()));
    return point;
  }

  Point add(const Point& p, const Point& q) const {
    if (!p || !q) return p ? p : q;
    const secp256k1_pubkey* terms[] = {&*p, &*q};
    secp256k1_pubkey sum;
    return secp256k1_ec_pubkey_combine(context_.get(), &sum, terms, 2) ? Point(sum) : Point();
  }

 private:
  static void require_in_range(int status) {
    if (!status) throw Unsupported("libsecp256k1 takes only scalars from 1 to n - 1");
  }

  const std::unique_ptr<secp256k1_context, void (*)(secp256k1_context*)> context_{
      secp256k1_context_create(SECP256K1_CONTEXT_NONE), secp256k1_context_destroy};
};

class Secp256k1Multiply final : public MultiplyEngine {
 public:
  explicit Secp256k1Multiply(const MultiplySetup& setup)
      : library_(setup.curve), on_generator_(std::ranges::equal(setup.fixed_base, setup.curve.generator())) {
    if (setup.scalar_bytes != Secp256k1::scalar_bytes) throw Unsupported("libsecp256k1 takes scalars of 32 bytes");
    if (!setup.fixed_base.empty()) base_ = library_.parse(setup.fixed_base);
  }

  EngineInfo info() const override {
    return on_generator_ ? Secp256k1::info("secp256k1_ec_pubkey_create", "constant time")
                         : Secp256k1::info("secp256k1_ec_pubkey_tweak_mul", "variable time");
  }

  void multiply(Bytes scalars, Bytes points, MutableBytes products) const override {
    constexpr size_t point = Secp256k1::point_bytes;
    for (size_t i = 0; i < products.size() / point; ++i) {
      const Bytes k = slice(scalars, Secp256k1::scalar_bytes, i);
      const auto product = on_generator_ ? library_.times_generator(k)
                                         : library_.times(k, base_ ? base_ : library_.parse(slice(points, point, i)));
      library_.write(product, slice(products, point, i));
    }
  }

 private:
  const Secp256k1 library_;
  const bool on_generator_;
  Secp256k1::Point base_;
};

class Secp256k1ElGamal final : public ElGamalEngine {
  static constexpr size_t point = Secp256k1::point_bytes;

 public:
  explicit Secp256k1ElGamal(const ElGamalSetup& setup)
      : library_(setup.curve),
        order_(setup.curve.n),
        block_bytes_(setup.block_bytes),
        encoder_(setup, [this](Bytes bytes) { return library_.parse(bytes); }) {}

  EngineInfo info() const override {
    return Secp256k1::info("secp256k1_ec_pubkey_create, _tweak_mul and _combine",
                           "variable time; no table for the public key");
  }

  std::unique_ptr<ElGamalKey> make_key(Bytes secret) const override { return std::make_unique<Key>(*this, secret); }

 private:
  class Key final : public ElGamalKey {
   public:
    Key(const Secp256k1ElGamal& engine, Bytes secret)
        : engine_(engine),
          library_(engine.library_),
          minus_secret_(to_bytes(engine.order_ - to_integer(secret), secret.size())),
          public_point_(library_.times_generator(secret)) {}

    Buffer public_point() const override {
      Buffer bytes(point);
      library_.write(public_point_, bytes);
      return bytes;
    }

    void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const override {
      Secp256k1::Point scratch;
      for (size_t i = 0; i < blocks.size() / engine_.block_bytes_; ++i) {
        const Bytes k = slice(nonces, Secp256k1::scalar_bytes, i);
        const auto& message = engine_.encoder_.encode(slice(blocks, engine_.block_bytes_, i), scratch);
        library_.write(library_.times_generator(k), slice(ciphertexts, point, 2 * i));
        library_.write(library_.add(message, library_.times(k, public_point_)), slice(ciphertexts, point, 2 * i + 1));
      }
    }

    void decrypt(Bytes ciphertexts, MutableBytes blocks) const override {
      std::array<uint8_t, point> message;
      for (size_t i = 0; i < blocks.size() / engine_.block_bytes_; ++i) {
        const auto mask = library_.times(minus_secret_, library_.parse(slice(ciphertexts, point, 2 * i)));
        library_.write(library_.add(mask, library_.parse(slice(ciphertexts, point, 2 * i + 1))), message);
        decode_block(Bytes(message).first(point / 2), slice(blocks, engine_.block_bytes_, i));
      }
    }

   private:
    const Secp256k1ElGamal& engine_;
    const Secp256k1& library_;
    const Buffer minus_secret_;
    const Secp256k1::Point public_point_;
  };

  const Secp256k1 library_;
  const mpz_class order_;
  const size_t block_bytes_;
  const Encoder<Secp256k1::Point> encoder_;
};

}  // namespace

std::unique_ptr<MultiplyEngine> secp256k1_multiply(const MultiplySetup& setup) {
  return std::make_unique<Secp256k1Multiply>(setup);
}

std::unique_ptr<ElGamalEngine> secp256k1_elgamal(const ElGamalSetup& setup) {
  return std::make_unique<Secp256k1ElGamal>(setup);
}

}  // namespace pkbench::peers
