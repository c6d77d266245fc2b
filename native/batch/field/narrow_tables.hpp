// Tables of points for NarrowField. They keep a limb in 32 bits, which halves what a look-up has to read.
#pragma once

#include <cstring>

#include "batch/vector/narrow.hpp"

namespace pkbench::batch {
namespace {

// A limb may be a little below zero, and is raised by this much while it is in a table.
constexpr Word table_offset = Word{1} << 30;

// One point for each lane: x in the low halves, y in the high ones.
template <class Pair, int n>
struct PackedPair {
  void operator=(const Pair& from) {
    for (int i = 0; i < n; ++i) limb[i] = (from.x.limb[i] + table_offset) | (from.y.limb[i] + table_offset) << 32;
  }

  template <int count>
  [[gnu::noinline]] static void scan(Pair& out, const PackedPair* entries, const std::uint8_t* digits) {
    Lanes found[n] = {}, distance = widen_bytes(digits) & (count - 1);
    for (int entry = 0; entry < count; ++entry, distance -= 1) {
      const Lanes wanted = where_equal(distance, 0);
      LANES_UNROLL
      for (int i = 0; i < n; ++i) found[i] |= entries[entry].limb[i] & wanted;
    }
    LANES_UNROLL
    for (int i = 0; i < n; ++i) {
      out.x.limb[i] = (found[i] & low_half) - table_offset;
      out.y.limb[i] = (found[i] >> 32) - table_offset;
    }
  }

  Lanes limb[n];
};

// A row that eight bundles look up at once, by the byte shuffles of shuffled_row.hpp.
template <class Pair, int n>
class NarrowRow {
 public:
  static constexpr int window = 8;

  void set(int entry, const Pair& from, int lane) {
    for (int i = 0; i < n; ++i) {
      for (int byte = 0; byte < 4; ++byte) {
        x_[i][byte][entry] = static_cast<std::uint8_t>((from.x.limb[i][lane] + table_offset) >> 8 * byte);
        y_[i][byte][entry] = static_cast<std::uint8_t>((from.y.limb[i][lane] + table_offset) >> 8 * byte);
      }
    }
  }

  void gather(Pair* out, const std::uint8_t* digits, std::size_t bundles) const {
    for (; bundles >= width; bundles -= width, out += width, digits += sizeof(Lanes)) gather_eight(out, digits);
    if (bundles == 0) return;
    std::uint8_t padded[sizeof(Lanes)] = {};
    Pair found[width];
    std::memcpy(padded, digits, bundles * narrow_lanes);
    gather_eight(found, padded);
    std::memcpy(out, found, bundles * sizeof(Pair));
  }

 private:
  static constexpr int width = 8, entries = 1 << (window - 1), groups = entries / 16;
  static constexpr Word each_byte = 0x0101010101010101;
  using Planes = std::uint8_t[4][entries];

  [[gnu::noinline]] void gather_eight(Pair* out, const std::uint8_t* digits) const {
    // The digits go in the order that `pick` undoes: two bundles for one lane, then for the next.
    std::uint8_t ordered[sizeof(Lanes)];
    LANES_UNROLL
    for (int i = 0; i < width * narrow_lanes; ++i) {
      const int bundle = i / narrow_lanes, lane = i % narrow_lanes;
      ordered[lane / 2 * 16 + bundle / 2 * 4 + lane % 2 * 2 + bundle % 2] = digits[i];
    }
    Lanes index, in_group[groups];
    std::memcpy(&index, ordered, sizeof index);
    index &= (entries - 1) * each_byte;
    LANES_UNROLL
    for (int g = 0; g < groups; ++g) in_group[g] = (index ^ 16 * g * each_byte) + 0x70 * each_byte;

    for (int i = 0; i < n; ++i) pick(x_[i], in_group, [&](int bundle, Lanes limb) { out[bundle].x.limb[i] = limb; });
    for (int i = 0; i < n; ++i) pick(y_[i], in_group, [&](int bundle, Lanes limb) { out[bundle].y.limb[i] = limb; });
  }

  template <class Put>
  LANES_INLINE static void pick(const Planes& planes, const Lanes* in_group, Put put) {
    Lanes found[4] = {};
    LANES_UNROLL
    for (int byte = 0; byte < 4; ++byte) {
      LANES_UNROLL
      for (int g = 0; g < groups; ++g)
        found[byte] = in_order(found[byte] | look_up_bytes(planes[byte] + 16 * g, in_group[g]));
    }
    interleave<1>(found[0], found[1]);
    interleave<1>(found[2], found[3]);
    interleave<2>(found[0], found[2]);
    interleave<2>(found[1], found[3]);
    LANES_UNROLL
    for (int i = 0; i < 4; ++i) {
      const Lanes limbs = found[i % 2 * 2 + i / 2];
      put(2 * i, (limbs & low_half) - table_offset);
      put(2 * i + 1, (limbs >> 32) - table_offset);
    }
  }

  alignas(64) Planes x_[n], y_[n];
};

}  // namespace
}  // namespace pkbench::batch
