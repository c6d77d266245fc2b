#include "algorithms/ecdh/workload.hpp"

#include "algorithms/shared/scheme_workload.hpp"

namespace pkbench {
namespace {

// Each new pair stands for a peer, with whose public key the working key derives a secret.
class EcdhWorkload final : public SchemeWorkload {
 public:
  using SchemeWorkload::SchemeWorkload;

  // The output that travels in a key exchange is the other side's public key.
  Metrics sizes() const override { return sizes_with(scheme_.public_key_bytes); }

  std::vector<Phase> phases() const override {
    Phase keypair = phase_of("keypair", {}, {"secret", "public"});
    Phase derive = phase_of("derive", {keypair.writes[1]}, {"shared"});
    keypair.check = std::bind_front(&EcdhWorkload::check_pairs, this);
    derive.check = std::bind_front(&EcdhWorkload::check_secrets, this, derive.kernel);
    return {keypair, derive};
  }

 private:
  std::string check_pairs(const Batch& pairs) const {
    require_distinct("keypair", pairs);
    const SpareBatch again =
        run_checker("keypair_from_seed", {pairs.count, {pairs.output(0)}, {pairs.output(0), pairs.output(1)}});
    for (size_t i = 0; i < pairs.count; ++i) {
      if (std::ranges::equal(again.output(1, i), pairs.output(1, i))) continue;
      throw_wrong("keypair", i, "has another public key than " + checker_name() + " finds for its secret");
    }
    return checker_name() + " recomputed every public key";
  }

  std::string check_secrets(const Kernel& derive, const Batch& derived) const {
    const size_t item = run_checker("derive", derived).first_difference(derived);
    if (item < derived.count) throw_wrong("derive", item, "differs from what " + checker_name() + " derives");
    // X25519 takes any number for a point.
    if (!scheme_.order) return checker_name() + " recomputed every shared secret";

    Buffer point(derived.input(0, 0).begin(), derived.input(0, 0).end()), secret(derived.out[0].size);
    point.back() ^= 1;
    try {
      derive({0, 1}, {1, {point}, {secret}}, 0);
    } catch (const std::runtime_error&) {
      return checker_name() + " recomputed every shared secret; a point off the curve was refused";
    }
    throw WrongOutput("derive: it accepts a point that is not on the curve");
  }
};

}  // namespace

Scheme ecdh_scheme(const Case& chosen) {
  const Curve& curve = curve_named(chosen.text("curve"));
  Scheme scheme = curve.is_montgomery() ? key_pair_scheme(32, 32, 32) : key_pair_scheme(curve);
  scheme.operations["keypair"] = {KeyNeeded::none, {}, scheme.operations["keypair_from_seed"].outputs};
  scheme.operations["derive"] = {KeyNeeded::secret_key, {scheme.public_key_bytes}, {curve.field_bytes()}};
  return scheme;
}

std::unique_ptr<Workload> ecdh_workload(const WorkloadSetup& setup) {
  return std::make_unique<EcdhWorkload>(setup, ecdh_scheme(setup.chosen));
}

}  // namespace pkbench
