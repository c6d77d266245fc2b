// Variable-base multiplication on a curve of prime order: signed odd digits of five bits, from the top, on an affine
// table that is scanned whole for every digit.
//
// Before the last digit, the running multiple is an even number of 32 or more in size, and with the next digit it is
// still below n, so the addition never meets equal or opposite points. Nor does one to half of that multiple, which is
// even too. With the endomorphism the same holds for the pair of multiples, which is shorter than any pair that gives
// zero. The last digits go through add_any.
#pragma once

#include "batch/curve/jacobian.hpp"
#include "batch/curve/recode.hpp"

namespace pkbench::batch {
namespace {

// The running multiple of one bundle.
template <class F>
struct JacobianSum {
  void start(const F::Pair* term) { point = {term->x, term->y, group.one}; }
  void add(const F::Pair* term) { add_affine(group.f, point, *term); }
  void shift(int bits) { double_times(group, point, bits); }
  void shift_and_add(int bits, const F::Pair* term) { shift(bits), add(term); }

  static constexpr std::size_t bundles = 1;
  const Group<F>& group;
  Jacobian<F>& point;
};

// The running multiples of a whole batch. They take a fifth fewer products, but every step waits for an inversion.
template <class F>
struct AffineSums {
  void start(const F::Pair* terms) { std::memcpy(points, terms, bundles * sizeof(*terms)); }
  void add(const F::Pair* terms) { add_distinct(group, points, terms, bundles); }
  void shift(int bits) {
    for (; bits > 0; --bits) double_all(group, points, bundles);
  }
  void shift_and_add(int bits, F::Pair* terms) { shift(bits - 1), double_and_add(group, points, terms, bundles); }

  // From about this many bundles on, affine sums are the faster for every field and form.
  static constexpr std::size_t fewest_bundles = 72;
  const Group<F>& group;
  F::Pair* points;
  std::size_t bundles;
};

template <class F>
class Windowed {
  using Point = F::Pair;
  static constexpr int window = 5, entries = 1 << (window - 1);

 public:
  explicit Windowed(const Group<F>& group)
      : group_(group),
        parts_(group.curve.is_secp256k1 ? 2 : 1),
        length_(((parts_ == 2 ? secp256k1_half_bits : bit_size(group.curve.n)) + window - 1) / window) {
    if (parts_ == 2) group.load_constant(beta_, secp256k1_beta);
  }

  // points[i] *= scalars[i], for finite points.
  void multiply(Point* points, Mask* infinite, Scalars scalars, std::size_t count) const {
    const std::size_t bundles = group_.bundles(count), stride = bundles * F::lanes;
    const Scratch<std::uint8_t> bytes(parts_ * length_ * stride);
    const Digits digits[2] = {{bytes, stride, window, length_},
                              {bytes + (parts_ - 1) * length_ * stride, stride, window, length_}};
    if (parts_ == 2) {
      recode_secp256k1(digits[0], digits[1], scalars, count, group_.curve.n);
    } else {
      recode(digits[0], scalars, count, group_.curve.n);
    }

    const Scratch<Point> multiples(entries * bundles), last_terms(parts_ * bundles);
    std::memcpy(multiples, points, bundles * sizeof(Point));
    odd_multiples(group_, +multiples, entries, bundles);

    if (bundles >= AffineSums<F>::fewest_bundles) {
      sum_up(AffineSums<F>{group_, points, bundles}, last_terms, multiples, digits, 0);
    } else {
      const Scratch<typename F::Element> z(bundles);
      for (std::size_t bundle = 0; bundle < bundles; ++bundle) {
        Jacobian<F> sum;
        sum_up(JacobianSum<F>{group_, sum}, last_terms, multiples, digits, bundle);
        points[bundle] = {sum.x, sum.y};
        z[bundle] = sum.z;
      }
      to_affine(group_, points, +z, bundles);
    }

    std::memset(infinite, 0, bundles * sizeof(Mask));
    for (int part = 0; part < parts_; ++part) {
      add_any(group_, points, infinite, last_terms + part * bundles, nullptr, bundles);
    }
  }

 private:
  // Takes the sums of the bundles from `first` on through all digits but the last, and looks up the terms of that.
  void sum_up(auto sums, Point* last_terms, const Point* multiples, const Digits* digits, std::size_t first) const {
    const std::size_t all_bundles = digits->stride / F::lanes;
    const Scratch<typename F::Entry> tables(sums.bundles * entries);
    const Scratch<Point> terms(sums.bundles);
    for (std::size_t i = 0; i < sums.bundles; ++i) {
      for (int entry = 0; entry < entries; ++entry)
        tables[i * entries + entry] = multiples[entry * all_bundles + first + i];
    }
    const auto look_up = [&](Point* out, int part, int position) {
      const std::uint8_t* digit = digits[part].first + position * digits->stride + first * F::lanes;
      for (std::size_t i = 0; i < sums.bundles; ++i, digit += F::lanes) {
        F::template scan<entries>(out[i], tables + i * entries, digit);
        if (part == 1) group_.f.mul(out[i].x, out[i].x, beta_);
        group_.f.negate_where(F::bit_of(digit, digit_sign_bit), out[i].y);
      }
      return out;
    };

    sums.start(look_up(terms, 0, length_ - 1));
    for (int position = length_ - 1; position > 0; --position) {
      if (position < length_ - 1) sums.shift_and_add(window, look_up(terms, 0, position));
      if (parts_ == 2) sums.add(look_up(terms, 1, position));
    }
    sums.shift(window);
    for (int part = 0; part < parts_; ++part) look_up(last_terms + part * all_bundles + first, part, 0);
  }

  const Group<F>& group_;
  const int parts_, length_;
  F::Element beta_;
};

}  // namespace
}  // namespace pkbench::batch
