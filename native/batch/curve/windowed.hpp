// Variable-base multiplication on a curve of prime order: signed odd digits of five bits, from the top, on an affine
// table that is scanned whole for every digit.
//
// Before the last digit, the running multiple is an even number of 32 or more in size, and with the next digit it is
// still below n, so the addition never meets equal or opposite points. With the endomorphism the same holds for the
// pair of multiples, which is shorter than any pair that gives zero. The last digits go through add_any.
#pragma once

#include "batch/curve/jacobian.hpp"
#include "batch/curve/recode.hpp"

namespace pkbench::batch {
namespace {

template <class F>
class Windowed {
  using Point = F::Pair;
  static constexpr int window = 5, entries = 1 << (window - 1);

 public:
  Windowed(const Group<F>& group, const Doubler<F>& doubler)
      : group_(group),
        doubler_(doubler),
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
    const Scratch<typename F::Element> z(bundles);
    std::memcpy(multiples, points, bundles * sizeof(Point));
    odd_multiples(group_, +multiples, entries, bundles);

    for (std::size_t bundle = 0; bundle < bundles; ++bundle) {
      typename F::Entry table[entries];
      Point term;
      for (int entry = 0; entry < entries; ++entry) table[entry] = multiples[entry * bundles + bundle];
      const auto look_up = [&](Point& out, int part, int position) {
        const std::uint8_t* digit = digits[part].first + position * stride + bundle * F::lanes;
        F::template scan<entries>(out, table, digit);
        if (part == 1) group_.f.mul(out.x, out.x, beta_);
        group_.f.negate_where(F::bit_of(digit, digit_sign_bit), out.y);
      };

      look_up(term, 0, length_ - 1);
      Jacobian<F> sum{term.x, term.y, group_.one};
      for (int position = length_ - 1; position > 0; --position) {
        for (int part = position == length_ - 1 ? 1 : 0; part < parts_; ++part) {
          look_up(term, part, position);
          add_affine(group_.f, sum, term);
        }
        doubler_(sum, window);
      }
      for (int part = 0; part < parts_; ++part) look_up(last_terms[part * bundles + bundle], part, 0);
      points[bundle] = {sum.x, sum.y};
      z[bundle] = sum.z;
      infinite[bundle] = 0;
    }

    to_affine(group_, points, +z, bundles);
    for (int part = 0; part < parts_; ++part) {
      add_any(group_, points, infinite, last_terms + part * bundles, nullptr, bundles);
    }
  }

 private:
  const Group<F>& group_;
  const Doubler<F>& doubler_;
  const int parts_, length_;
  F::Element beta_;
};

}  // namespace
}  // namespace pkbench::batch
