// The vector that the lane code is written over. Include ifma.hpp or plain.hpp first.
#pragma once

#include "batch/support/number.hpp"

namespace pkbench::batch {
namespace {

constexpr int limb_bits = 52;
constexpr Word limb_mask = (Word{1} << limb_bits) - 1;

// Signed 64-bit lanes in one or more registers. A short product is a chain of dependent instructions; with two
// registers, two independent products are interleaved and fill each other's waits.
template <int registers>
struct Vector {
  using I = Instructions;
  static constexpr int lanes = 8 * registers;

  I::Register part[registers];

  LANES_INLINE static Vector broadcast(Word x) { return repeat(I::broadcast(x)); }
  LANES_INLINE static Vector zero() { return broadcast(0); }
  LANES_INLINE static Vector load(const Word* from) {
    return each([&](int i) { return I::load(from + 8 * i); });
  }
  LANES_INLINE static Vector load_bytes(const std::uint8_t* from) {
    return each([&](int i) { return I::load_bytes(from + 8 * i); });
  }
  LANES_INLINE void store(Word* to) const {
    for (int i = 0; i < registers; ++i) I::store(to + 8 * i, part[i]);
  }

  LANES_INLINE Vector operator+(const Vector& b) const {
    return each([&](int i) { return I::add(part[i], b.part[i]); });
  }
  LANES_INLINE Vector operator-(const Vector& b) const {
    return each([&](int i) { return I::subtract(part[i], b.part[i]); });
  }
  LANES_INLINE Vector operator&(Word b) const {
    return each([&](int i) { return I::bit_and(part[i], I::broadcast(b)); });
  }
  LANES_INLINE Vector operator<<(int bits) const {
    return each([&](int i) { return I::shift_left(part[i], bits); });
  }
  LANES_INLINE Vector operator>>(int bits) const {
    return each([&](int i) { return I::shift_right(part[i], bits); });
  }

  // Only the low 52 bits of a and b count.
  LANES_INLINE Vector plus_low(const Vector& a, const Vector& b) const {
    return each([&](int i) { return I::add_low(part[i], a.part[i], b.part[i]); });
  }
  LANES_INLINE Vector plus_high(const Vector& a, const Vector& b) const {
    return each([&](int i) { return I::add_high(part[i], a.part[i], b.part[i]); });
  }

  LANES_INLINE Mask equals(Word b) const {
    Mask mask = 0;
    for (int i = 0; i < registers; ++i) mask |= Mask{I::equal(part[i], I::broadcast(b))} << 8 * i;
    return mask;
  }
  LANES_INLINE static Vector select(Mask mask, const Vector& set, const Vector& clear) {
    return each([&](int i) { return I::select(static_cast<std::uint8_t>(mask >> 8 * i), set.part[i], clear.part[i]); });
  }
  // Each lane takes table[index mod 16], out of registers.
  LANES_INLINE static Vector look_up(const Word* table, const Vector& index) {
    return each([&](int i) { return I::permute(index.part[i], I::load(table), I::load(table + 8)); });
  }

 private:
  LANES_INLINE static Vector repeat(const I::Register& x) {
    return each([&](int) { return x; });
  }
  template <class Part>
  LANES_INLINE static Vector each(Part part) {
    static_assert(registers == 1 || registers == 2);
    if constexpr (registers == 1) return {{part(0)}};
    if constexpr (registers == 2) return {{part(0), part(1)}};
  }
};

}  // namespace
}  // namespace pkbench::batch
