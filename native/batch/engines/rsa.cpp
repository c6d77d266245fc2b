#include "batch/engines/engines.hpp"
#include "batch/self_test.hpp"
#include "papers/engines.hpp"

namespace pkbench::batch {
namespace {

class BatchRsa final : public Engine {
 public:
  BatchRsa(const EngineSetup& setup, const Form& form)
      : form_(form), crt_(setup.chosen.flag("crt")), lanes_(check_rsa_kernel(form)) {}

  EngineInfo info() const override { return {describe_rsa(form_, lanes_), "constant time, without blinding", lanes_}; }

  std::unique_ptr<Operations> load(const Key& parts) const override {
    const RsaKey key(parts);
    if (key.bits() > max_lane_rsa_bits) throw Unsupported("the key is too long for the lanes");
    return std::make_unique<LoadedKey>(form_, key, crt_);
  }

 private:
  class LoadedKey final : public Operations {
   public:
    LoadedKey(const Form& form, const RsaKey& key, bool crt)
        : fewest_items_(form.fewest_items), words_(best_word_form(), key, crt), lanes_(form, key, crt) {}

    void run(std::string_view operation, const Batch& batch) const override {
      const RsaKernel& kernel = batch.count < fewest_items_ ? *words_ : *lanes_;
      const auto raise = operation == "encrypt" ? &RsaKernel::encrypt : &RsaKernel::decrypt;
      (kernel.*raise)(batch.out[0].data, batch.in[0].data, batch.count);
    }

   private:
    const size_t fewest_items_;
    const KeyedRsaKernel words_, lanes_;
  };

  const Form& form_;
  const bool crt_;
  const size_t lanes_;
};

// Without lanes, `portable` is a quarter faster than our constant-time code on words, so it runs, and says what it is.
class RsaWithoutLanes final : public Engine {
 public:
  explicit RsaWithoutLanes(const EngineSetup& setup) : portable_(portable_rsa(setup)) {}

  EngineInfo info() const override {
    return {portable_->info().kernel + " (no vector kernel)", "variable time, without blinding"};
  }
  std::unique_ptr<Operations> load(const Key& key) const override { return portable_->load(key); }

 private:
  const std::unique_ptr<Engine> portable_;
};

}  // namespace

std::unique_ptr<Engine> make_rsa(const EngineSetup& setup, const Form* lanes) {
  if (lanes) return std::make_unique<BatchRsa>(setup, *lanes);
  return std::make_unique<RsaWithoutLanes>(setup);
}

}  // namespace pkbench::batch
