#include "batch/engines.hpp"

#include <algorithm>
#include <mutex>

#include "batch/batch_curve.hpp"
#include "batch/self_test.hpp"
#include "papers/engines.hpp"
#include "parallel/kernel.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench::batch {
namespace {

class BatchMultiply final : public MultiplyEngine {
 public:
  BatchMultiply(const MultiplySetup& setup, Vectors vectors)
      : batch_(setup.curve, vectors),
        scalar_bytes_(setup.scalar_bytes),
        base_(setup.fixed_base.begin(), setup.fixed_base.end()) {
    if (!base_.empty() && has_order_n(base_)) table_ = batch_.tabulate(base_);
  }

  EngineInfo info() const override { return {.kernel = batch_.description(), .work = "constant time"}; }

  void multiply(Bytes scalar_bytes, Bytes points, MutableBytes products) const override {
    const size_t point = batch_.curve.point_bytes(), count = products.size() / point;
    const Scalars scalars{{scalar_bytes.data(), scalar_bytes_}, scalar_bytes_};
    const PointsOut out{products.data(), point};
    if (table_) {
      in_chunks(count, max_batch,
                [&](size_t first, size_t size) { table_->multiply(from(out, first), from(scalars, first), {}, size); });
    } else {
      batch_.multiply(out, scalars, base_.empty() ? PointsIn{points.data(), point} : PointsIn{base_.data()}, {}, count);
    }
  }

 private:
  // Also checks that the point is on the curve.
  bool has_order_n(Bytes point) const {
    const Buffer n = to_bytes(batch_.curve.n, batch_.curve.scalar_bytes());
    Buffer product(point.size());
    batch_.multiply({product.data()}, {{n.data()}, n.size()}, {point.data()}, {}, 1);
    return is_infinity(product) && !is_infinity(point);
  }

  const BatchCurve batch_;
  const size_t scalar_bytes_;
  const Buffer base_;
  std::unique_ptr<FixedBase> table_;
};

class BatchElGamal final : public ElGamalEngine {
 public:
  BatchElGamal(const ElGamalSetup& setup, Vectors vectors)
      : batch_(setup.curve, vectors),
        block_bytes_(setup.block_bytes),
        point_(setup.curve.point_bytes()),
        generator_(batch_.tabulate(setup.curve.generator())),
        characters_(block_bytes_ == 1 ? character_table(setup.curve) : Buffer{}) {}

  EngineInfo info() const override {
    return {.kernel = batch_.description(), .work = "constant time, except for encoding the message"};
  }

  std::unique_ptr<ElGamalKey> make_key(Bytes secret) const override { return std::make_unique<Key>(*this, secret); }

 private:
  class Key final : public ElGamalKey {
   public:
    Key(const BatchElGamal& engine, Bytes secret)
        : engine_(engine), secret_(secret.begin(), secret.end()), public_point_(engine.point_) {
      engine.generator_->multiply({public_point_.data()}, shared_secret(), {}, 1);
      table_ = engine.batch_.tabulate(public_point_);
    }

    Buffer public_point() const override { return public_point_; }

    void encrypt(Bytes blocks, Bytes nonces, MutableBytes ciphertexts) const override {
      const size_t point = engine_.point_, block = engine_.block_bytes_, count = blocks.size() / block;
      Buffer messages(std::min(count, max_batch) * point);
      in_chunks(count, max_batch, [&](size_t first, size_t size) {
        engine_.encode(slice(blocks, block, first, size), messages);
        const Scalars k = from(Scalars{{nonces.data(), secret_.size()}, secret_.size()}, first);
        uint8_t* pair = slice(ciphertexts, 2 * point, first).data();
        engine_.generator_->multiply({pair, 2 * point}, k, {}, size);
        table_->multiply({pair + point, 2 * point}, k, {messages.data(), point}, size);
      });
    }

    void decrypt(Bytes ciphertexts, MutableBytes blocks) const override {
      const size_t point = engine_.point_, block = engine_.block_bytes_, count = blocks.size() / block;
      Buffer messages(std::min(count, max_batch) * point);
      in_chunks(count, max_batch, [&](size_t first, size_t size) {
        const uint8_t* pair = slice(ciphertexts, 2 * point, first).data();
        engine_.batch_.multiply({messages.data(), point}, shared_secret(), {pair, 2 * point}, {pair + point, 2 * point},
                                size);
        for (size_t i = 0; i < size; ++i) {
          decode_block(slice(messages, point, i).first(point / 2), slice(blocks, block, first + i));
        }
      });
    }

   private:
    Scalars shared_secret() const { return {{secret_.data()}, secret_.size()}; }

    const BatchElGamal& engine_;
    const Buffer secret_;
    Buffer public_point_;
    std::unique_ptr<FixedBase> table_;
  };

  void encode(Bytes blocks, MutableBytes points) const {
    if (characters_.empty()) return batch_.encode_vartime(blocks, block_bytes_, points);
    for (size_t i = 0; i < blocks.size(); ++i) {
      std::ranges::copy(slice(characters_, point_, blocks[i]), slice(points, point_, i).begin());
    }
  }

  const BatchCurve batch_;
  const size_t block_bytes_, point_;
  const std::unique_ptr<FixedBase> generator_;
  const Buffer characters_;
};

class BatchRsa final : public RsaEngine {
 public:
  BatchRsa(const RsaSetup& setup, const Form& form)
      : size_(setup.key.bytes()),
        form_(form),
        words_(best_word_form(), setup.key, setup.crt),
        lanes_(form, setup.key, setup.crt) {
    // Only for the first key: timed key generation comes after the working key, and does not pay for it.
    static std::once_flag checked;
    std::call_once(checked, check_rsa_kernel, form);
  }

  EngineInfo info() const override {
    return {.kernel = describe(form_, *lanes_), .work = "constant time, without blinding"};
  }

  void encrypt(Bytes messages, MutableBytes ciphertexts) const override {
    const size_t count = messages.size() / size_;
    kernel_for(count)->encrypt(ciphertexts.data(), messages.data(), count);
  }

  void decrypt(Bytes ciphertexts, MutableBytes messages) const override {
    const size_t count = messages.size() / size_;
    kernel_for(count)->decrypt(messages.data(), ciphertexts.data(), count);
  }

 private:
  const KeyedRsaKernel& kernel_for(size_t count) const { return count < form_.fewest_items ? words_ : lanes_; }

  const size_t size_;
  const Form& form_;
  const KeyedRsaKernel words_, lanes_;
};

// Without lanes, `portable` is a quarter faster than our constant-time code on words, so it runs, and says what it is.
class RsaWithoutLanes final : public RsaEngine {
 public:
  explicit RsaWithoutLanes(const RsaSetup& setup) : portable_(portable_rsa(setup)) {}

  EngineInfo info() const override {
    return {.kernel = portable_->info().kernel + " (no vector kernel for this CPU or size)",
            .work = "variable time, without blinding"};
  }
  void encrypt(Bytes in, MutableBytes out) const override { portable_->encrypt(in, out); }
  void decrypt(Bytes in, MutableBytes out) const override { portable_->decrypt(in, out); }

 private:
  const std::unique_ptr<RsaEngine> portable_;
};

}  // namespace

std::unique_ptr<MultiplyEngine> make_multiply(const MultiplySetup& setup, Vectors vectors) {
  return std::make_unique<BatchMultiply>(setup, vectors);
}

std::unique_ptr<ElGamalEngine> make_elgamal(const ElGamalSetup& setup, Vectors vectors) {
  return std::make_unique<BatchElGamal>(setup, vectors);
}

std::unique_ptr<RsaEngine> make_rsa(const RsaSetup& setup) {
  const auto form = best_lane_form();
  if (form && setup.key.bits() <= max_lane_rsa_bits) return std::make_unique<BatchRsa>(setup, *form);
  return std::make_unique<RsaWithoutLanes>(setup);
}

}  // namespace pkbench::batch
