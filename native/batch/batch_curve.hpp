// One curve's kernels, for batches of any length.
#pragma once

#include "batch/forms.hpp"
#include "engine/engine.hpp"

namespace pkbench::batch {

class BatchCurve {
 public:
  // Without a form of lanes that has the curve's prime, it runs on words alone.
  BatchCurve(const EngineSetup& setup, const Form* lane_form);

  std::string description() const;

  // As CurveKernel::multiply, but a point off the curve ends in throw_off_curve().
  void multiply(PointsOut out, Scalars scalars, PointsIn points, PointsIn minuends, size_t count) const;

  // As CurveKernel::multiply_x.
  void multiply_x(PointsOut xs, Scalars scalars, size_t count) const {
    kernel_for(count).multiply_x(xs, scalars, count);
  }

  // A table for a base of order n. It serves one form, which the engine's share of the items decides.
  std::unique_ptr<FixedBase> tabulate(Bytes base) const;

  // Koblitz's encoding of up to max_batch blocks. Its time depends on them.
  void encode_vartime(Bytes blocks, size_t block_bytes, MutableBytes points) const;

  const Curve& curve;

 private:
  const CurveKernel& kernel_for(size_t count) const {
    return lanes_ && count >= lane_form_->fewest_items ? *lanes_ : *words_;
  }

  const Form* lane_form_;
  const size_t share_;
  std::unique_ptr<CurveKernel> words_, lanes_;
};

inline Scalars scalars_in(pkbench_bytes array) { return {{array.data, array.size}, array.size}; }
inline Scalars one_for_all(Bytes scalar) { return {{scalar.data()}, scalar.size()}; }

// The items from this one on.
template <class Items>
Items from(Items items, size_t first) {
  items.first += first * items.stride;
  return items;
}

}  // namespace pkbench::batch
