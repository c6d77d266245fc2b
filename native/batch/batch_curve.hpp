// One curve's kernels, for batches of any length.
#pragma once

#include "batch/engines.hpp"
#include "batch/forms.hpp"

namespace pkbench::batch {

class BatchCurve {
 public:
  BatchCurve(const Curve& curve, Vectors vectors);

  std::string description() const;

  // As CurveKernel::multiply, but a point off the curve ends in throw_off_curve().
  void multiply(PointsOut out, Scalars scalars, PointsIn points, PointsIn minuends, size_t count) const;

  // For a base of order n.
  std::unique_ptr<FixedBase> tabulate(Bytes base) const;

  // Koblitz's encoding of up to max_batch blocks. Its time depends on them.
  void encode_vartime(Bytes blocks, size_t block_bytes, MutableBytes points) const;

  const Curve& curve;

 private:
  const CurveKernel& widest() const { return lanes_ ? *lanes_ : *words_; }

  const Form* lane_form_;
  std::unique_ptr<CurveKernel> words_, lanes_;
};

// The items from this one on.
template <class Items>
Items from(Items items, size_t first) {
  items.first += first * items.stride;
  return items;
}

}  // namespace pkbench::batch
