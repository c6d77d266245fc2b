#include <optional>

#include "batch/engines/engines.hpp"
#include "batch/self_test.hpp"
#include "papers/engines.hpp"

namespace pkbench::batch {
namespace {

// The size of the modulus, or of the primes, under the private operation.
int power_bits(const Case& chosen) {
  return static_cast<int>(chosen.number("key_bits")) / (chosen.flag("crt") ? 2 : 1);
}

// Describes the kernel without a key, since a form's arithmetic depends only on power_bits().
EngineInfo info_of(const Form& form, const Case& chosen) {
  const KeyedRsaKernel kernel(form, 1, (mpz_class(1) << power_bits(chosen)) - 1);
  return {describe(form, *kernel), "constant time, without blinding", size_t(kernel->lanes)};
}

class BatchRsa final : public Engine {
 public:
  BatchRsa(const Case& chosen, const Form* lane_form)
      : lane_form_(lane_form),
        crt_(chosen.flag("crt")),
        info_(info_of(lane_form ? *lane_form : best_word_form(), chosen)) {
    if (lane_form) check_rsa_kernel(*lane_form);
  }

  EngineInfo info() const override { return info_; }

  std::unique_ptr<Operations> load(const Key& parts) const override {
    const RsaKey key(parts);
    return std::make_unique<LoadedKey>(key.bits() <= max_lane_rsa_bits ? lane_form_ : nullptr, key, crt_);
  }

 private:
  class LoadedKey final : public Operations {
   public:
    LoadedKey(const Form* lane_form, const RsaKey& key, bool crt)
        : lane_form_(lane_form), words_(best_word_form(), key, crt) {
      if (lane_form) lanes_.emplace(*lane_form, key, crt);
    }

    void run(std::string_view operation, const Batch& batch) const override {
      const auto raise = operation == "encrypt" ? &RsaKernel::encrypt : &RsaKernel::decrypt;
      const size_t in_lanes = items_for_lanes(batch.count), offset = in_lanes * batch.in[0].size;
      if (in_lanes) (**lanes_.*raise)(batch.out[0].data, batch.in[0].data, in_lanes);
      (*words_.*raise)(batch.out[0].data + offset, batch.in[0].data + offset, batch.count - in_lanes);
    }

   private:
    // How many items go through the lanes: all but a remainder that is too short to pay for another pass.
    size_t items_for_lanes(size_t count) const {
      if (!lanes_) return 0;
      const size_t remainder = count % (*lanes_)->lanes;
      return remainder < lane_form_->fewest_items ? count - remainder : count;
    }

    const Form* const lane_form_;
    const KeyedRsaKernel words_;
    std::optional<KeyedRsaKernel> lanes_;
  };

  const Form* const lane_form_;
  const bool crt_;
  const EngineInfo info_;
};

Power power_on_words(const mpz_class& exponent, const mpz_class& modulus, bool secret) {
  const auto kernel = std::make_shared<KeyedRsaKernel>(best_word_form(), exponent, modulus);
  const auto raise = secret ? &RsaKernel::decrypt : &RsaKernel::encrypt;
  return [=](const mpz_class& base) {
    Buffer x = to_bytes(base % modulus, byte_length(modulus));
    (**kernel.*raise)(x.data(), x.data(), 1);
    return to_integer(x);
  };
}

}  // namespace

std::unique_ptr<Engine> make_rsa(const EngineSetup& setup, const Form* lanes) {
  if (lanes && power_bits(setup.chosen) < lanes->fewest_rsa_bits) lanes = nullptr;
  if (setup.chosen.text("split") == "message") return std::make_unique<BatchRsa>(setup.chosen, lanes);
  // A split keeps the arithmetic of its serial baseline.
  return papers_rsa(setup, {info_of(best_word_form(), setup.chosen).kernel, "constant-time powers, without blinding"},
                    power_on_words);
}

}  // namespace pkbench::batch
