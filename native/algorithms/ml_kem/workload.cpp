#include "algorithms/ml_kem/workload.hpp"

#include "algorithms/shared/scheme_workload.hpp"

namespace pkbench {
namespace {

constexpr size_t kSharedSecretBytes = 32;

// The new pairs are only checked. The other two phases use the working key, so that `key_use` applies to them.
class MlKemWorkload final : public SchemeWorkload {
 public:
  using SchemeWorkload::SchemeWorkload;

  Metrics sizes() const override { return sizes_with(ciphertext_bytes()); }

  std::vector<Phase> phases() const override {
    Phase keypair = phase_of("keypair", {}, {"secret", "public"});
    Phase encapsulate = phase_of("encapsulate", {}, {"ciphertext", "shared"});
    Phase decapsulate = phase_of("decapsulate", {encapsulate.writes[0]}, {"recovered"});
    keypair.check = std::bind_front(&MlKemWorkload::check_pairs, this);
    encapsulate.check = std::bind_front(&MlKemWorkload::check_ciphertexts, this);
    decapsulate.check = std::bind_front(&MlKemWorkload::check_recovered, this, decapsulate.kernel);
    return {keypair, encapsulate, decapsulate};
  }

 private:
  size_t ciphertext_bytes() const { return scheme_.operations.at("decapsulate").inputs[0]; }

  // FIPS 203's test of a pair: what is sent to the public key comes back from the secret one.
  std::string check_pairs(const Batch& pairs) const {
    require_distinct("keypair", pairs);
    Buffer ciphertext(ciphertext_bytes()), sent(kSharedSecretBytes), received(kSharedSecretBytes);
    for (size_t i = 0; i < pairs.count; ++i) {
      const auto part = [&](int array) { return Buffer(pairs.output(array, i).begin(), pairs.output(array, i).end()); };
      try {
        const auto key = checker().load({{"secret", part(0)}, {"public", part(1)}});
        checker().load({{"public", part(1)}})->run("encapsulate", {1, {}, {ciphertext, sent}});
        key->run("decapsulate", {1, {ciphertext}, {received}});
      } catch (const LibraryError& error) {
        throw_wrong("keypair", i, std::string("is no valid pair: ") + error.what());
      }
      if (sent != received) throw_wrong("keypair", i, "is a pair whose halves do not belong together");
    }
    return checker_name() + " passed a secret through every new pair";
  }

  std::string check_ciphertexts(const Batch& sent) const {
    require_distinct("encapsulate", sent);
    const Batch expected(sent.count, {sent.output(0)}, {sent.output(1)});
    const size_t item = run_checker("decapsulate", expected).first_difference(expected);
    if (item < sent.count)
      throw_wrong("encapsulate", item, "holds another secret when " + checker_name() + " opens it");
    return checker_name() + " opened every ciphertext";
  }

  // A change to a ciphertext's lowest bit leaves its message as it was. Only the second encryption, which is most of
  // the work, finds that out and gives another secret.
  std::string check_recovered(const Kernel& decapsulate, const Batch& recovered) const {
    const size_t item = run_checker("decapsulate", recovered).first_difference(recovered);
    if (item < recovered.count) throw_wrong("decapsulate", item, "differs from what " + checker_name() + " recovers");

    Buffer ciphertexts(recovered.input(0).begin(), recovered.input(0).end());
    for (size_t i = 0; i < recovered.count; ++i) ciphertexts[i * recovered.in[0].size] ^= 1;
    Buffer secrets(recovered.count * kSharedSecretBytes);
    const Batch spoilt(recovered.count, {ciphertexts}, {secrets});
    decapsulate({0, spoilt.count}, spoilt, 0);
    bool rejects = run_checker("decapsulate", spoilt).first_difference(spoilt) == spoilt.count;
    for (size_t i = 0; i < spoilt.count; ++i) rejects &= spoilt.outputs_of(i) != recovered.outputs_of(i);
    if (!rejects) throw WrongOutput("decapsulate: it does not reject a spoilt ciphertext as FIPS 203 lays down");
    return "decapsulation gave the same secrets, and rejected a spoilt ciphertext in each place";
  }
};

}  // namespace

Scheme ml_kem_scheme(const Case& chosen) {
  // FIPS 203, table 3: the secret key, the public key and the ciphertext.
  static const std::map<int64_t, std::array<size_t, 3>> kSizes = {
      {512, {1632, 800, 768}}, {768, {2400, 1184, 1088}}, {1024, {3168, 1568, 1568}}};
  const auto [secret, public_key, ciphertext] = kSizes.at(chosen.number("parameter_set"));
  Scheme scheme = key_pair_scheme(64, secret, public_key, true);
  scheme.operations["keypair"] = {KeyNeeded::none, {}, {secret, public_key}};
  scheme.operations["encapsulate"] = {KeyNeeded::public_key, {}, {ciphertext, kSharedSecretBytes}};
  scheme.operations["encapsulate_with_nonce"] = {KeyNeeded::public_key, {32}, {ciphertext, kSharedSecretBytes}};
  scheme.operations["decapsulate"] = {KeyNeeded::secret_key, {ciphertext}, {kSharedSecretBytes}};
  return scheme;
}

std::unique_ptr<Workload> ml_kem_workload(const WorkloadSetup& setup) {
  return std::make_unique<MlKemWorkload>(setup, ml_kem_scheme(setup.chosen));
}

}  // namespace pkbench
