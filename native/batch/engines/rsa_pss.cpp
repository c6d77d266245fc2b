#include "batch/engines/engines.hpp"
#include "parallel/kernel.hpp"
#include "schemes/pss.hpp"
#include "support/random.hpp"

namespace pkbench::batch {
namespace {

class RsaPss final : public Engine {
 public:
  RsaPss(const EngineSetup& setup, const Form* lanes) {
    const Case by_halves{{{"crt", true}, {"split", "message"}, {"key_bits", setup.chosen.number("key_bits")}}};
    rsa_ = make_rsa({by_halves, setup.team}, lanes);
  }

  EngineInfo info() const override { return rsa_->info(); }
  std::unique_ptr<Operations> load(const Key& key) const override { return std::make_unique<LoadedKey>(*rsa_, key); }

 private:
  class LoadedKey final : public Operations {
   public:
    LoadedKey(const Engine& rsa, const Key& key) : modulus_(key_part(key, "n")), rsa_(rsa.load(key)) {}

    void run(std::string_view operation, const Batch& batch) const override {
      constexpr size_t kItemsAtOnce = 64;
      const auto step = operation == "sign" ? &LoadedKey::sign : &LoadedKey::verify;
      Pss pss(bit_size(BigNumber{modulus_.data(), modulus_.size()}));
      in_chunks(batch.count, kItemsAtOnce,
                [&](size_t first, size_t count) { (this->*step)(pss, batch.part(first, count)); });
    }

   private:
    void sign(Pss& pss, const Batch& batch) const {
      Buffer salts(batch.count * Pss::kHashBytes), numbers(batch.count * modulus_.size());
      fill_random(salts);
      for (size_t i = 0; i < batch.count; ++i) {
        pss.encode(batch.input(0, i), slice(salts, Pss::kHashBytes, i), slice(numbers, modulus_.size(), i));
      }
      rsa_->run("decrypt", {batch.count, {numbers}, {batch.output(0)}});
    }

    // A signature that is not below the modulus becomes zero, which is no valid one.
    void verify(Pss& pss, const Batch& batch) const {
      Buffer signatures(batch.count * modulus_.size()), numbers(signatures.size());
      for (size_t i = 0; i < batch.count; ++i) {
        if (!std::ranges::lexicographical_compare(batch.input(1, i), modulus_)) continue;
        std::ranges::copy(batch.input(1, i), slice(signatures, modulus_.size(), i).begin());
      }
      rsa_->run("encrypt", {batch.count, {signatures}, {numbers}});
      for (size_t i = 0; i < batch.count; ++i) {
        batch.output(0)[i] = pss.verify(batch.input(0, i), slice(numbers, modulus_.size(), i));
      }
    }

    const Buffer modulus_;
    const std::unique_ptr<Operations> rsa_;
  };

  std::unique_ptr<Engine> rsa_;
};

}  // namespace

std::unique_ptr<Engine> make_rsa_pss(const EngineSetup& setup, const Form* lanes) {
  return std::make_unique<RsaPss>(setup, lanes);
}

}  // namespace pkbench::batch
