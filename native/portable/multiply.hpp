#pragma once

#include <optional>

#include "parallel/kernel.hpp"
#include "portable/fixed_base.hpp"
#include "portable/variable_base.hpp"
#include "schemes/multiply.hpp"

namespace pkbench {

template <Field F>
class PortableMultiply final : public MultiplyEngine {
 public:
  PortableMultiply(const MultiplySetup& setup, std::string kernel)
      : curve_(setup.curve), scalar_bytes_(setup.scalar_bytes), kernel_(kernel) {
    if (!setup.fixed_base.empty()) fixed_base_.emplace(curve_, curve_.load(setup.fixed_base), scalar_bytes_);
  }

  EngineInfo info() const override { return {kernel_}; }

  void multiply(Bytes scalars, Bytes bases, MutableBytes products) const override {
    in_chunks(scalars.size() / scalar_bytes_, curve_.kChunk, [&](size_t first, size_t count) {
      const auto scalar = [&](size_t i) { return slice(scalars, scalar_bytes_, first + i); };
      std::vector<Projective<F>> points(count);
      if (fixed_base_) {
        for (size_t i = 0; i < count; ++i) fixed_base_->add_product_vartime(points[i], scalar(i));
      } else {
        for (size_t i = 0; i < count; ++i) points[i] = curve_.load(bases, first + i);
        multiply_variable_bases_vartime<F>(curve_, points,
                                           [&](size_t i) { return wnaf(scalar(i), kVariableBaseWindow); });
      }
      curve_.store(points, slice(products, curve_.point_bytes, first, count));
    });
  }

 private:
  PortableCurve<F> curve_;
  size_t scalar_bytes_;
  std::string kernel_;
  std::optional<FixedBase<F>> fixed_base_;
};

}  // namespace pkbench
