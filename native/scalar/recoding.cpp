#include "scalar/recoding.hpp"

#include <algorithm>
#include <bit>

namespace pkbench {
namespace {

// The number made of digits `low` to `high`.
template <class Source>
int window_value(const Source& digits, ptrdiff_t low, ptrdiff_t high) {
  int value = 0;
  for (ptrdiff_t i = high; i >= low; --i) value = 2 * value + digits[i];
  return value;
}

}  // namespace

Bits::Bits(Bytes scalar) : scalar_(scalar) {
  while (!scalar_.empty() && scalar_.front() == 0) scalar_ = scalar_.subspan(1);
  size_ = scalar_.empty() ? 0 : 8 * scalar_.size() - std::countl_zero(scalar_.front());
}

Digits mof_right_to_left(Bytes scalar) {
  const MofView mof(scalar);
  Digits digits(mof.size());
  for (ptrdiff_t i = 0; i < mof.size(); ++i) digits[i] = mof[i];
  return digits;
}

Digits mof_left_to_right(Bytes scalar) {
  const MofView mof(scalar);
  Digits digits(mof.size());
  for (ptrdiff_t i = mof.size() - 1; i >= 0; --i) digits[i] = mof[i];
  return digits;
}

Digits wnaf(Bytes scalar, int window) {
  const Bits bits(scalar);
  Digits digits(bits.size() + 1);
  int carry = 0;
  for (ptrdiff_t i = 0; i <= bits.size(); ++i) {
    if (bits[i] == carry) continue;
    const int value = window_value(bits, i, i + window - 1) + carry;
    carry = value >> (window - 1);
    digits[i] = value - (carry << window);
    i += window - 1;
  }
  return digits;
}

Digits wmof(Bytes scalar, int window) {
  const MofView mof(scalar);
  Digits digits(mof.size());
  for (ptrdiff_t high = mof.size() - 1; high >= 0; --high) {
    if (mof[high] == 0) continue;
    const ptrdiff_t low = std::max<ptrdiff_t>(high - window + 1, 0);
    const int value = window_value(mof, low, high), zeros = std::countr_zero(unsigned(value));
    digits[low + zeros] = value >> zeros;
    high = low;
  }
  return digits;
}

}  // namespace pkbench
