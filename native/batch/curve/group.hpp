// A curve over one field type: its constants, and its points on their way in and out.
//
// A bundle is as many items as the field has lanes. The last bundle of a batch is filled up by repeating the last
// item, so that every lane always holds a valid problem.
#pragma once

#include <cstring>

#include "batch/curve/kernel.hpp"
#include "batch/field/field.hpp"

namespace pkbench::batch {
namespace {

template <Field F>
struct Group {
  using Element = F::Element;
  using Point = F::Pair;  // Affine. Where a lane may be infinity, a mask goes with it.
  static constexpr std::size_t lanes = F::lanes;
  static constexpr Mask all_lanes = (Mask{1} << lanes) - 1;

  explicit Group(const CurveConstants& constants)
      : curve(constants), f(constants.p), field_bytes((bit_size(constants.p) + 7) / 8) {
    load_constant(zero, {});
    load_constant(one, {{1}});
    load_constant(a, curve.a);
    load_constant(b, curve.b);
    load_constant(a_third, curve.a_third);
    load_constant(x_shift, curve.x_shift);
  }

  static std::size_t bundles(std::size_t count) { return (count + lanes - 1) / lanes; }

  [[gnu::noinline]] void load_constant(Element& out, const Number& value) const {
    Number copies[lanes];
    for (Number& copy : copies) copy = value;
    f.load(out, copies);
  }

  // Reads points into bundles. Lanes at infinity get the generator's coordinates. False if a coordinate is not below p.
  [[gnu::noinline]] bool load(Point* points, Mask* infinite, PointsIn in, std::size_t count) const {
    for (std::size_t bundle = 0; bundle < bundles(count); ++bundle) {
      Number x[lanes], y[lanes];
      infinite[bundle] = 0;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::size_t item = bundle * lanes + lane;
        const std::uint8_t* bytes = in.first + (item < count ? item : count - 1) * in.stride;
        read_words(x[lane].word, Number::words, bytes, field_bytes);
        read_words(y[lane].word, Number::words, bytes + field_bytes, field_bytes);
        if (is_less(x[lane], curve.p) && is_less(y[lane], curve.p)) continue;
        if (bytes[0] != 0xff || std::memcmp(bytes, bytes + 1, 2 * field_bytes - 1) != 0) return false;
        infinite[bundle] |= Mask{1} << lane;
        x[lane] = curve.gx;
        y[lane] = curve.gy;
      }
      f.load(points[bundle].x, x);
      f.load(points[bundle].y, y);
      if (curve.montgomery_a) f.add(points[bundle].x, points[bundle].x, x_shift);
    }
    return true;
  }

  // As load(), and false too if a point is not on the curve.
  bool load_checked(Point* points, Mask* infinite, PointsIn in, std::size_t count) const {
    if (!load(points, infinite, in, count)) return false;
    for (std::size_t i = 0; i < bundles(count); ++i) {
      Element left, right;
      f.sqr(left, points[i].y);
      y_squared(right, points[i].x);
      f.sub(left, left, right);
      if (~f.is_zero(left) & all_lanes) return false;
    }
    return true;
  }

  // Writes bundles out as points, and overwrites them on the way.
  [[gnu::noinline]] void store(PointsOut out, Point* points, const Mask* infinite, std::size_t count) const {
    for (std::size_t bundle = 0; bundle < bundles(count); ++bundle) {
      Number x[lanes], y[lanes];
      if (curve.montgomery_a) f.sub(points[bundle].x, points[bundle].x, x_shift);
      f.store(x, points[bundle].x);
      f.store(y, points[bundle].y);
      for (std::size_t lane = 0; lane < lanes && bundle * lanes + lane < count; ++lane) {
        const Word ones = -Word{infinite[bundle] >> lane & 1};
        for (std::size_t i = 0; 8 * i < field_bytes; ++i) x[lane].word[i] |= ones, y[lane].word[i] |= ones;
        std::uint8_t* bytes = out.first + (bundle * lanes + lane) * out.stride;
        write_words(bytes, field_bytes, x[lane].word);
        write_words(bytes + field_bytes, field_bytes, y[lane].word);
      }
    }
  }

  // x^3 + a x + b. The output may not be the input.
  void y_squared(Element& out, const Element& x) const {
    f.sqr(out, x);
    f.add(out, out, a);
    f.mul(out, out, x);
    f.add(out, out, b);
  }

  void select(Point& out, Mask mask, const Point& set, const Point& clear) const {
    f.select(out.x, mask, set.x, clear.x);
    f.select(out.y, mask, set.y, clear.y);
  }

  const CurveConstants curve;
  const F f;
  const std::size_t field_bytes;
  Element zero, one, a, b, a_third, x_shift;
};

}  // namespace
}  // namespace pkbench::batch
