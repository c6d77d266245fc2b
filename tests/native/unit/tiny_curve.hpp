// Curves small enough to try everything on, with a group law of their own in plain integers.
#pragma once

#include <gtest/gtest.h>

#include "curve/group.hpp"

namespace pkbench {

struct TinyCurve {
  struct Plain {
    int x = 0xff, y = 0xff;  // Infinity, as on the wire.
    bool is_infinity() const { return x == 0xff; }
    Buffer bytes() const { return {uint8_t(x), uint8_t(y)}; }
  };

  const char* name;
  int p, A, a, b;

  Curve curve() const { return {name, p, A, a, b, 0, 0, 0, 0}; }
  int reduce(int value) const { return (value % p + p) % p; }

  int divide(int numerator, int denominator) const {
    int quotient = 0;
    while (reduce(quotient * denominator - numerator) != 0) ++quotient;
    return quotient;
  }

  std::vector<Plain> points() const {
    std::vector<Plain> all(1);
    for (int x = 0; x < p; ++x) {
      for (int y = 0; y < p; ++y) {
        if (reduce(y * y - x * x * x - A * x * x - a * x - b) == 0) all.push_back({x, y});
      }
    }
    return all;
  }

  Plain add(Plain s, Plain t) const {
    if (s.is_infinity() || t.is_infinity()) return s.is_infinity() ? t : s;
    if (s.x == t.x && reduce(s.y + t.y) == 0) return {};
    const int slope = s.x == t.x ? divide(3 * s.x * s.x + 2 * A * s.x + a, 2 * s.y) : divide(t.y - s.y, t.x - s.x);
    const int x = reduce(slope * slope - A - s.x - t.x);
    return {x, reduce(slope * (s.x - x) - s.y)};
  }
};

// One for each form of the tangent. The first and the last have points of order two.
inline constexpr TinyCurve kTinyCurves[] = {
    {"minus_three", 23, 0, 20, 4}, {"zero", 19, 0, 0, 2}, {"general", 29, 0, 4, 20}, {"montgomery", 29, 5, 1, 0}};
inline constexpr const char* kCoordinateSystems[] = {"affine", "homogeneous", "lopez-dahab", "jacobian"};

inline Buffer stored(const Group& group, std::vector<Point> points, size_t point_bytes = 2) {
  Buffer bytes(points.size() * point_bytes);
  group.store(points, bytes);
  return bytes;
}

}  // namespace pkbench
