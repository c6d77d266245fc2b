#include <optional>

#include "papers/arithmetic.hpp"
#include "papers/engines.hpp"
#include "parallel/kernel.hpp"

namespace pkbench {
namespace {

// The papers' methods build no table for a fixed base; it only saves loading the point.
class PapersMultiply final : public MultiplyEngine {
 public:
  explicit PapersMultiply(const MultiplySetup& setup)
      : arithmetic_(setup.curve, setup.options),
        scalar_bytes_(setup.scalar_bytes),
        point_bytes_(setup.curve.point_bytes()) {
    if (!setup.fixed_base.empty()) fixed_base_ = arithmetic_.group->load(setup.fixed_base);
  }

  EngineInfo info() const override { return {arithmetic_.description()}; }

  void multiply(Bytes scalars, Bytes bases, MutableBytes products) const override {
    const Group& group = *arithmetic_.group;
    std::vector<Point> points;
    in_chunks(products.size() / point_bytes_, kPointsPerChunk, [&](size_t first, size_t count) {
      points.resize(count);
      for (size_t i = 0; i < count; ++i) {
        points[i] = fixed_base_ ? *fixed_base_ : group.load(slice(bases, point_bytes_, first + i));
      }
      arithmetic_.multiply(slice(scalars, scalar_bytes_, first, count), points);
      group.store(points, slice(products, point_bytes_, first, count));
    });
  }

 private:
  Arithmetic arithmetic_;
  size_t scalar_bytes_, point_bytes_;
  std::optional<Point> fixed_base_;
};

}  // namespace

std::unique_ptr<MultiplyEngine> papers_multiply(const MultiplySetup& setup) {
  return std::make_unique<PapersMultiply>(setup);
}

}  // namespace pkbench
