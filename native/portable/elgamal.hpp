#pragma once

#include "parallel/kernel.hpp"
#include "portable/fixed_base.hpp"
#include "portable/variable_base.hpp"
#include "schemes/elgamal.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench {

template <Field F>
class PortableElGamal final : public ElGamalEngine {
 public:
  PortableElGamal(const ElGamalSetup& setup, std::string kernel)
      : parameters_(setup.curve),
        curve_(parameters_),
        generator_(curve_, curve_.load(parameters_.generator()), parameters_.scalar_bytes()),
        block_bytes_(setup.block_bytes),
        kernel_(kernel) {
    if (block_bytes_ > 1) return;
    const Buffer table = character_table(parameters_);
    for (size_t i = 0; i < 256; ++i) characters_.push_back(curve_.load(table, i));
  }

  EngineInfo info() const override { return {kernel_}; }
  std::unique_ptr<ElGamalKey> make_key(Bytes secret) const override { return std::make_unique<Key>(*this, secret); }

 private:
  using Point = Projective<F>;

  class Key final : public ElGamalKey {
   public:
    Key(const PortableElGamal& engine, Bytes secret)
        : engine_(engine),
          curve_(engine.curve_),
          scalar_bytes_(secret.size()),
          secret_(wnaf(secret, kVariableBaseWindow)),
          public_point_(engine.times_generator(secret)),
          public_table_(curve_, curve_.load(public_point_), scalar_bytes_) {}

    Buffer public_point() const override { return public_point_; }

    void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const override {
      in_chunks(blocks.size() / engine_.block_bytes_, curve_.kChunk, [&](size_t first, size_t count) {
        std::vector<Point> pairs(2 * count);
        for (size_t i = 0; i < count; ++i) {
          const Bytes nonce = slice(nonces, scalar_bytes_, first + i);
          engine_.generator_.add_product_vartime(pairs[2 * i], nonce);
          pairs[2 * i + 1] = engine_.encode(slice(blocks, engine_.block_bytes_, first + i));
          public_table_.add_product_vartime(pairs[2 * i + 1], nonce);
        }
        curve_.store(pairs, slice(ciphertexts, 2 * curve_.point_bytes, first, count));
      });
    }

    void decrypt(Bytes ciphertexts, MutableBytes blocks) const override {
      in_chunks(blocks.size() / engine_.block_bytes_, curve_.kChunk, [&](size_t first, size_t count) {
        std::vector<Point> points(count);
        for (size_t i = 0; i < count; ++i) points[i] = curve_.load(ciphertexts, 2 * (first + i));
        multiply_variable_bases_vartime<F>(curve_, points, [&](size_t) -> const Digits& { return secret_; });
        // d C1 - C2 is -M, which has the same x.
        for (size_t i = 0; i < count; ++i) curve_.add(points[i], curve_.load(ciphertexts, 2 * (first + i) + 1), -1);
        Buffer stored(count * curve_.point_bytes);
        curve_.store(points, stored);
        for (size_t i = 0; i < count; ++i) {
          decode_block(slice(stored, curve_.point_bytes / 2, 2 * i), slice(blocks, engine_.block_bytes_, first + i));
        }
      });
    }

   private:
    const PortableElGamal& engine_;
    const PortableCurve<F>& curve_;
    size_t scalar_bytes_;
    Digits secret_;
    Buffer public_point_;
    FixedBase<F> public_table_;
  };

  Buffer times_generator(Bytes scalar) const {
    Point product{};
    generator_.add_product_vartime(product, scalar);
    Buffer bytes(curve_.point_bytes);
    curve_.store({&product, 1}, bytes);
    return bytes;
  }

  Point encode(Bytes block) const {
    if (!characters_.empty()) return characters_[block[0]];
    Buffer point(curve_.point_bytes);
    encode_block(parameters_, block, point);
    return curve_.load(point);
  }

  const Curve& parameters_;
  PortableCurve<F> curve_;
  FixedBase<F> generator_;
  size_t block_bytes_;
  std::string kernel_;
  std::vector<Point> characters_;
};

}  // namespace pkbench
