#include "algorithms/shared/signatures.hpp"

#include "algorithms/shared/scheme_workload.hpp"
#include "catalogue/axes.hpp"
#include "support/seeded.hpp"

namespace pkbench {
namespace {

constexpr size_t kWaysToSpoil = 8;

class SignatureWorkload final : public SchemeWorkload {
 public:
  SignatureWorkload(const WorkloadSetup& setup, Scheme scheme, Signing signing)
      : SchemeWorkload(setup, std::move(scheme)), randomised_(signing == Signing::randomised) {}

  Metrics sizes() const override { return sizes_with(scheme_.operations.at("sign").outputs[0]); }

  std::vector<Phase> phases() const override {
    const Array messages{kMessage, size_t(trial_.chosen.number("message_bytes"))};
    Phase sign = phase_of("sign", {messages}, {"signature"});
    Phase verify = phase_of("verify", {messages, sign.writes[0]}, {"verdict"});
    sign.randomised = randomised_;
    sign.check = std::bind_front(&SignatureWorkload::check_signatures, this);
    verify.randomised = false;
    verify.check = std::bind_front(&SignatureWorkload::check_verifier, verify.kernel);
    return {sign, verify};
  }

 private:
  std::string check_signatures(const Batch& signed_) const {
    Buffer sized(signed_.count);
    const SpareBatch verdicts = run_checker("verify", {signed_.count, {signed_.input(0), signed_.output(0)}, {sized}});
    for (size_t i = 0; i < verdicts.count; ++i) {
      if (verdicts.output(0)[i] != 1) throw_wrong("sign", i, "is a signature that " + checker_name() + " rejects");
    }
    // Short messages repeat, and a library may derive its nonce from the message.
    if (signed_.in[0].size >= 16) require_distinct("sign", signed_);
    return checker_name() + " verified every signature";
  }

  static std::string check_verifier(const Kernel& verify, const Batch& timed) {
    for (size_t i = 0; i < timed.count; ++i) {
      if (timed.output(0)[i] != 1) throw_wrong("verify", i, "is a good signature, and was rejected");
    }
    // A batch of the timed size, spoilt in one half and then in the other, finds a verifier that skips any place.
    // The halves follow no pattern, which also finds one that takes an item for another.
    const size_t trials = std::max(timed.count, 2 * kWaysToSpoil);
    Buffer halves(trials);
    Seeded(0).fill("halves", 0, halves);
    size_t spoilt = 0;
    for (const int half : {0, 1}) {
      Buffer messages, signatures, verdicts(trials, 0xff);
      std::vector<std::string> faults(trials);
      for (size_t i = 0; i < trials; ++i) {
        append(messages, timed.input(0, i % timed.count));
        append(signatures, timed.input(1, i % timed.count));
        if (halves[i] % 2 != half) continue;
        faults[i] = spoil(spoilt++ % kWaysToSpoil, slice(messages, timed.in[0].size, i),
                          slice(signatures, timed.in[1].size, i));
      }
      verify({0, trials}, {trials, {messages, signatures}, {verdicts}}, 0);
      for (size_t i = 0; i < trials; ++i) {
        if (!faults[i].empty() && verdicts[i] != 0) throw WrongOutput("verify: it accepts " + faults[i]);
        if (faults[i].empty() && verdicts[i] != 1)
          throw WrongOutput("verify: it rejects a good signature beside a spoilt one");
      }
    }
    return "the verifier accepted them all, and rejected a spoilt one in each place";
  }

  // Spoils a signature or its message in one of kWaysToSpoil ways, and returns a description of the result.
  static std::string spoil(size_t way, MutableBytes message, MutableBytes signature) {
    if (way < 5) {
      const size_t byte = way * (signature.size() - 1) / 4;
      signature[byte] ^= 1;
      return "a signature whose byte " + std::to_string(byte) + " was changed";
    }
    if (way == 5) {
      std::ranges::fill(signature, 0);
      return "a signature of zeros";
    }
    (way == 6 ? message.front() : message.back()) ^= 1;
    return "the signature of another message";
  }

  const bool randomised_;
};

}  // namespace

void declare_as_signature(Algorithm& algorithm) {
  algorithm.family = "signature";
  algorithm.phases = algorithm.required_operations = {"sign", "verify"};
  add_operation_axes(algorithm);
  algorithm.axes.push_back({.name = "message_bytes",
                            .title = "Message size",
                            .help = "Bytes in each message that is signed. Hashing them is inside the clock.",
                            .default_value = 32,
                            .min = 1,
                            .max = 1 << 20,
                            .suggested = {32, 1024, 65536},
                            .changes_output = true});
}

void add_signature_operations(Scheme& scheme, size_t signature_bytes) {
  scheme.operations["sign"] = {KeyNeeded::secret_key, {Shape::kAnySize}, {signature_bytes}};
  scheme.operations["verify"] = {KeyNeeded::public_key, {Shape::kAnySize, signature_bytes}, {1}};
}

std::unique_ptr<Workload> signature_workload(const WorkloadSetup& setup, Scheme scheme, Signing signing) {
  return std::make_unique<SignatureWorkload>(setup, std::move(scheme), signing);
}

}  // namespace pkbench
