// A scalar as signed digits. Scalars are big-endian bytes of any length; digit i has weight 2^i.
#pragma once

#include "support/bytes.hpp"

namespace pkbench {

class Bits {
 public:
  explicit Bits(Bytes scalar);

  // The number of bits up to the highest one that is set.
  ptrdiff_t size() const { return size_; }
  // Bit i, or zero outside the scalar on either side.
  int operator[](ptrdiff_t i) const {
    return i >= 0 && i < size_ ? scalar_[scalar_.size() - 1 - i / 8] >> i % 8 & 1 : 0;
  }

 private:
  Bytes scalar_;
  ptrdiff_t size_;
};

// The mutual opposite form, 2k - k bit by bit (Okeya et al., 2004). Each digit is worked out when it is asked for.
class MofView {
 public:
  explicit MofView(Bytes scalar) : bits_(scalar) {}

  ptrdiff_t size() const { return bits_.size() + 1; }
  int operator[](ptrdiff_t i) const { return bits_[i - 1] - bits_[i]; }

 private:
  Bits bits_;
};

using Digits = std::vector<int8_t>;

Digits mof_right_to_left(Bytes scalar);
Digits mof_left_to_right(Bytes scalar);

// Windowed forms, for 2 to 8 bits. Digits are zero or odd, and below 2^(window - 1) in size; one in window + 1 is not
// zero, on average. wNAF is made from the low end, and a window of 2 gives the NAF. wMOF is made from the high end.
Digits wnaf(Bytes scalar, int window);
Digits wmof(Bytes scalar, int window);

}  // namespace pkbench
