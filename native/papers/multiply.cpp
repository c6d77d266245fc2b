#include <optional>

#include "papers/arithmetic.hpp"
#include "papers/engines.hpp"
#include "parallel/kernel.hpp"

namespace pkbench {
namespace {

// The papers' methods build no table for a fixed base; it only saves loading the point.
class PapersMultiply final : public Engine {
 public:
  explicit PapersMultiply(const EngineSetup& setup) : arithmetic_(curve_named(setup.chosen.text("curve")), setup) {
    if (setup.settings.contains("fixed_base")) fixed_base_ = arithmetic_.group->load(setup.settings.at("fixed_base"));
  }

  EngineInfo info() const override { return {arithmetic_.description()}; }

  void run(std::string_view, const Batch& batch) const override {
    const Group& group = *arithmetic_.group;
    std::vector<Point> points;
    in_chunks(batch.count, kPointsPerChunk, [&](size_t first, size_t count) {
      const Batch some = batch.part(first, count);
      points.resize(count);
      for (size_t i = 0; i < count; ++i) points[i] = fixed_base_ ? *fixed_base_ : group.load(some.input(1, i));
      arithmetic_.multiply(some.input(0), points);
      group.store(points, some.output(0));
    });
  }

 private:
  Arithmetic arithmetic_;
  std::optional<Point> fixed_base_;
};

}  // namespace

std::unique_ptr<Engine> papers_multiply(const EngineSetup& setup) { return std::make_unique<PapersMultiply>(setup); }

}  // namespace pkbench
