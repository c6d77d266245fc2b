#include "batch/batch_curve.hpp"

#include <algorithm>
#include <numeric>

#include "batch/self_test.hpp"
#include "parallel/kernel.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench::batch {

BatchCurve::BatchCurve(const EngineSetup& setup, const Form* lane_form)
    : curve(curve_named(setup.chosen.text("curve"))),
      lane_form_(lane_form),
      share_(setup.share),
      words_(make_curve_kernel(best_word_form(), curve)) {
  if (lane_form_) lanes_ = make_curve_kernel_if_any(*lane_form_, curve);
  if (lanes_) check_curve_kernel(*lanes_, *words_, curve);
}

std::string BatchCurve::description() const {
  return lanes_ ? describe(*lane_form_, *lanes_) : describe(best_word_form(), *words_);
}

void BatchCurve::multiply(PointsOut out, Scalars scalars, PointsIn points, PointsIn minuends, size_t count) const {
  in_chunks(count, max_batch, [&](size_t first, size_t size) {
    if (!kernel_for(size).multiply(from(out, first), from(scalars, first), from(points, first), from(minuends, first),
                                   size)) {
      throw_off_curve();
    }
  });
}

std::unique_ptr<FixedBase> BatchCurve::tabulate(Bytes base) const {
  const CurveKernel& kernel = lanes_ && share_ >= lane_form_->fewest_fixed_items ? *lanes_ : *words_;
  return std::unique_ptr<FixedBase>(kernel.tabulate(base.data()));
}

void BatchCurve::encode_vartime(Bytes blocks, size_t block_bytes, MutableBytes points) const {
  const size_t point = curve.point_bytes(), field = curve.field_bytes();
  std::vector<size_t> pending(blocks.size() / block_bytes);
  std::iota(pending.begin(), pending.end(), 0);

  // Lanes try each j on all the blocks still without a point, by taking the root. One item at a time, it is quicker to
  // ask first whether there is a root, as encode_block does.
  const bool has_root_formula = curve.p % 8 != 1;
  Buffer trials(pending.size() * point);
  for (int j = 0; j < 256 && lanes_ && has_root_formula && pending.size() >= lane_form_->fewest_items; ++j) {
    for (size_t i = 0; i < pending.size(); ++i) {
      const MutableBytes x = slice(trials, point, i).first(field);
      std::ranges::copy(slice(blocks, block_bytes, pending[i]), x.last(block_bytes + 1).begin());
      x.back() = static_cast<uint8_t>(j);
    }
    bool found[max_batch];
    lanes_->lift_vartime({trials.data(), point}, found, pending.size());
    size_t left = 0;
    for (size_t i = 0; i < pending.size(); ++i) {
      if (found[i]) {
        std::ranges::copy(slice(trials, point, i), slice(points, point, pending[i]).begin());
      } else {
        pending[left++] = pending[i];
      }
    }
    pending.resize(left);
  }
  for (size_t item : pending) encode_block(curve, slice(blocks, block_bytes, item), slice(points, point, item));
}

}  // namespace pkbench::batch
