#include "algorithms/ec_multiply/workload.hpp"

#include "algorithms/ec_multiply/single_operation.hpp"
#include "algorithms/shared/curve_settings.hpp"
#include "algorithms/shared/message.hpp"
#include "algorithms/shared/seeded_points.hpp"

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
      : chosen_(setup.chosen),
        curve_(curve_named(chosen_.text("curve"))),
        seed_(setup.seed),
        fixed_(chosen_.text("base") == "fixed"),
        engine_(make_multiply_engine(setup.on_items(items()), fixed_ ? curve_.generator() : Buffer())),
        scalars_(draw_scalars(fixed_ ? Range{} : setup.world.share_of(items()))) {}

  EngineInfo info() const override { return engine_->info(); }
  size_t items() const override { return chosen_.number("message_length"); }

  void write_message(MutableBytes input) const override {
    if (!fixed_) return write_seeded_points(curve_, seed_, input);
    in_chunks(items(), 4096, [&](size_t first, size_t count) {
      const Range chunk{first, first + count};
      std::ranges::copy(draw_scalars(chunk).of(chunk), slice(input, curve_.scalar_bytes(), first).begin());
    });
  }

  std::vector<Phase> phases() const override {
    const auto multiply = [this](Range items, const Batch& batch, int) {
      engine_->run("multiply",
                   fixed_ ? batch : Batch(batch.count, {scalars_.of(items), batch.input(0)}, {batch.output(0)}));
    };
    const size_t computed = info().x_only ? curve_.field_bytes() : curve_.point_bytes();
    return {{.name = "multiply",
             .reads = {{kMessage, fixed_ ? curve_.scalar_bytes() : curve_.point_bytes()}},
             .writes = {{"product", curve_.point_bytes()}},
             .kernel = multiply,
             .present = [computed](size_t, Bytes point) { return Buffer(point.begin(), point.begin() + computed); },
             .digested_bytes = curve_.field_bytes()}};
  }

  Metrics sizes() const override { return {{"output_bytes", curve_.point_bytes()}}; }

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
  std::unique_ptr<Engine> engine_;
  Nonces scalars_;
};

}  // namespace

std::unique_ptr<Engine> make_multiply_engine(const Trial& trial, const Buffer& fixed_base) {
  Settings settings = settings_of(curve_named(trial.chosen.text("curve")));
  if (!fixed_base.empty()) settings["fixed_base"] = fixed_base;
  return trial.make_engine(settings);
}

std::unique_ptr<Workload> multiply_workload(const WorkloadSetup& setup) {
  if (setup.chosen.text("operation") != "multiply") return single_operation_workload(setup);
  return std::make_unique<MultiplyWorkload>(setup);
}

}  // namespace pkbench
