#include "catalogue/algorithms.hpp"
#include "workloads/message.hpp"
#include "workloads/seeded_points.hpp"
#include "workloads/single_operation.hpp"

namespace pkbench {
namespace {

// RFC 7748's clamping, which the libraries that have only X25519 always apply.
mpz_class clamped(const mpz_class& scalar) { return (scalar >> 3 << 3) | (mpz_class(1) << 254); }

mpz_class draw_scalar(const Curve& curve, bool alternating, Seeded& seeded, size_t index) {
  const auto pattern = [](size_t bits) -> mpz_class { return (mpz_class(1) << (bits + 1)) / 3; };
  if (curve.name == "Curve25519") return clamped(alternating ? pattern(255) : seeded.bits("scalar", index, 255));
  return alternating ? pattern(bit_length(curve.n) - 1) : seeded.positive_below("scalar", index, curve.n);
}

// The message is the bases, or the scalars if the base is fixed. Scalars for variable bases are drawn like nonces.
class MultiplyWorkload final : public Workload {
 public:
  explicit MultiplyWorkload(const WorkloadSetup& setup)
      : chosen_(setup.options.chosen),
        curve_(curve_named(chosen_.text("curve"))),
        seed_(setup.seed),
        fixed_(chosen_.text("base") == "fixed"),
        engine_(implementation_of(chosen_).multiply.make(
            {curve_, curve_.scalar_bytes(), fixed_ ? curve_.generator() : Buffer(), setup.options})),
        scalars_(draw_scalars(fixed_ ? Range{} : setup.world.share_of(items()))) {}

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return chosen_.number("message_length"); }

  void write_input(MutableBytes input) const override {
    if (!fixed_) return write_seeded_points(curve_, seed_, input);
    in_chunks(items(), 4096, [&](size_t first, size_t count) {
      const Range chunk{first, first + count};
      std::ranges::copy(draw_scalars(chunk).of(chunk), slice(input, curve_.scalar_bytes(), first).begin());
    });
  }

  std::vector<Phase> phases() const override {
    const auto multiply = [this](Range items, Bytes input, MutableBytes products) {
      if (fixed_) {
        engine_->multiply(input, {}, products);
      } else {
        engine_->multiply(scalars_.of(items), input, products);
      }
    };
    const size_t computed = engine_->computes_y() ? curve_.point_bytes() : curve_.field_bytes();
    return {{.name = "multiply",
             .kernel = {fixed_ ? curve_.scalar_bytes() : curve_.point_bytes(), curve_.point_bytes(), multiply},
             .present = [computed](size_t, Bytes point) { return Buffer(point.begin(), point.begin() + computed); },
             .digested_bytes = curve_.field_bytes()}};
  }

 private:
  Nonces draw_scalars(Range items) const {
    Seeded seeded(seed_);
    const bool alternating = chosen_.text("scalars") == "alternating";
    return Nonces(items, curve_.scalar_bytes(), [&](size_t index, MutableBytes scalar) {
      write_integer(draw_scalar(curve_, alternating, seeded, index), scalar);
    });
  }

  const Case& chosen_;
  const Curve& curve_;
  uint64_t seed_;
  bool fixed_;
  std::unique_ptr<MultiplyEngine> engine_;
  Nonces scalars_;
};

std::unique_ptr<Workload> multiply_workload(const WorkloadSetup& setup) {
  if (setup.options.chosen.text("operation") != "multiply") return single_operation_workload(setup);
  return std::make_unique<MultiplyWorkload>(setup);
}

}  // namespace

Benchmark ec_multiply_benchmark() { return {ec_multiply_algorithm(), no_key, multiply_workload}; }

}  // namespace pkbench
