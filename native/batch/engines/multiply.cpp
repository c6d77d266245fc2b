#include "batch/batch_curve.hpp"
#include "batch/engines/engines.hpp"
#include "parallel/kernel.hpp"

namespace pkbench::batch {
namespace {

class BatchMultiply final : public Engine {
 public:
  BatchMultiply(const EngineSetup& setup, const Form* lanes) : batch_(setup, lanes) {
    if (setup.settings.contains("fixed_base")) base_ = setup.settings.at("fixed_base");
    if (!base_.empty() && has_order_n(base_)) table_ = batch_.tabulate(base_);
  }

  EngineInfo info() const override { return {batch_.description(), "constant time", max_batch}; }

  void run(std::string_view, const Batch& batch) const override {
    const Scalars scalars = scalars_in(batch.in[0]);
    const PointsOut out{batch.out[0].data, batch.out[0].size};
    if (table_) {
      in_chunks(batch.count, max_batch,
                [&](size_t first, size_t size) { table_->multiply(from(out, first), from(scalars, first), {}, size); });
    } else {
      const PointsIn bases = base_.empty() ? PointsIn{batch.in[1].data, batch.in[1].size} : PointsIn{base_.data()};
      batch_.multiply(out, scalars, bases, {}, batch.count);
    }
  }

 private:
  // Whether a point has order n. Throws if it is not on the curve.
  bool has_order_n(Bytes point) const {
    const Buffer n = to_bytes(batch_.curve.n, batch_.curve.scalar_bytes());
    Buffer product(point.size());
    batch_.multiply({product.data()}, {{n.data()}, n.size()}, {point.data()}, {}, 1);
    return is_infinity(product) && !is_infinity(point);
  }

  const BatchCurve batch_;
  Buffer base_;
  std::unique_ptr<FixedBase> table_;
};

}  // namespace

std::unique_ptr<Engine> make_multiply(const EngineSetup& setup, const Form* lanes) {
  return std::make_unique<BatchMultiply>(setup, lanes);
}

}  // namespace pkbench::batch
