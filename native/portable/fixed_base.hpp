#pragma once

#include "portable/arithmetic.hpp"
#include "scalar/recoding.hpp"

namespace pkbench {

// Row i holds 1 to 64 times 128^i of the base, so a product is one mixed addition per signed 7-bit digit, and no
// doubling.
template <Field F>
class FixedBase {
 public:
  using Point = Projective<F>;

  FixedBase(const PortableCurve<F>& curve, Point base, size_t scalar_bytes)
      : curve_(curve), rows_(8 * scalar_bytes / kWindow + 1), table_(rows_ * kRow) {
    for (size_t row = 0; row < rows_; ++row) {
      curve.normalize({&base, 1});
      Point multiple{};
      for (Point& entry : slice(table_, kRow, row)) {
        curve.add(multiple, base);
        entry = multiple;
      }
      curve.twice(base = multiple);
    }
    curve.normalize(table_);
  }

  // sum += scalar * base.
  void add_product_vartime(Point& sum, Bytes scalar) const {
    const Bits bits(scalar);
    for (size_t row = 0; row < rows_; ++row) {
      // Booth's recoding: a window of the mutual opposite form, from -64 to 64.
      const ptrdiff_t low = row * kWindow;
      int digit = -bits[low + kWindow - 1];
      for (int i = kWindow - 2; i >= 0; --i) digit = 2 * digit + bits[low + i];
      digit += bits[low - 1];
      if (digit != 0) curve_.add(sum, table_[row * kRow + std::abs(digit) - 1], digit);
    }
  }

 private:
  static constexpr int kWindow = 7;
  static constexpr size_t kRow = 1 << (kWindow - 1);

  const PortableCurve<F>& curve_;
  size_t rows_;
  std::vector<Point> table_;
};

}  // namespace pkbench
