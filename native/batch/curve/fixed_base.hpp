// Fixed-base multiplication: row i of a table holds the odd multiples of 2^(w i) P, each digit picks one entry, and
// the entries are summed in affine coordinates across the whole batch. There are no doublings.
//
// Any signed sum of the terms below the top one is smaller than n, and is not zero because its lowest term has a bit
// that the others lack. So those terms may be added in any order without meeting equal or opposite points. Only the
// top term needs add_any.
#pragma once

#include "batch/curve/jacobian.hpp"
#include "batch/curve/recode.hpp"

namespace pkbench::batch {
namespace {

template <class F>
class Table final : public FixedBase {
  using Point = F::Pair;
  static constexpr int window = F::Row::window, entries = 1 << (window - 1);
  // What the batch's running sums may take. More of them mean fewer inversions, until they outgrow the cache.
  static constexpr std::size_t sums_bytes = 160 << 10;

 public:
  Table(const Group<F>& group, const std::uint8_t* base)
      : group_(group), length_((bit_size(group.curve.n) + window - 1) / window), rows_(new F::Row[length_]) {
    const std::size_t bundles = group.bundles(length_);
    const Scratch<Point> multiples(entries * bundles);
    const Scratch<typename F::Element> z(bundles);

    // Every lane runs the one chain of doublings, and keeps the step that is its row's.
    Point start;
    Mask infinite;
    group.load(&start, &infinite, {base}, 1);
    Jacobian<F> power{start.x, start.y, group.one};
    for (int row = 0; row < length_; ++row) {
      if (row > 0) double_times(group, power, window);
      const std::size_t bundle = row / F::lanes, lane = row % F::lanes;
      const Mask from_here = ~Mask{0} << lane;
      if (lane == 0) multiples[bundle] = start, z[bundle] = group.one;
      group.select(multiples[bundle], from_here, {power.x, power.y}, multiples[bundle]);
      group.f.select(z[bundle], from_here, power.z, z[bundle]);
    }
    to_affine(group, +multiples, +z, bundles);

    odd_multiples(group, +multiples, entries, bundles);
    for (int row = 0; row < length_; ++row) {
      for (int entry = 0; entry < entries; ++entry) {
        rows_[row].set(entry, multiples[entry * bundles + row / F::lanes], row % F::lanes);
      }
    }
  }

  Table(const Table&) = delete;
  ~Table() override { delete[] rows_; }

  void multiply(PointsOut out, Scalars scalars, PointsIn addends, std::size_t count) const override {
    const std::size_t bundles = group_.bundles(count), stride = bundles * F::lanes;
    const Scratch<std::uint8_t> bytes(length_ * stride);
    const Digits digits{bytes, stride, window, length_};
    recode(digits, scalars, count, group_.curve.n);

    const int top = length_ - 1;
    const int fit = static_cast<int>(1 + sums_bytes / (bundles * sizeof(Point)));
    int live = top < fit ? top : fit;
    const Scratch<Point> sums(live * bundles), terms(live * bundles);
    look_up(sums, digits, 0, live);
    for (int row = live; row < top; row += live) {
      const int rows = top - row < live ? top - row : live;
      look_up(terms, digits, row, rows);
      add_distinct(group_, +sums, +terms, rows * bundles);
    }
    for (; live > 1; live -= live / 2) {
      add_distinct(group_, +sums, sums + (live - live / 2) * bundles, live / 2 * bundles);
    }

    const Scratch<Mask> infinite(bundles), no_addend(bundles);
    std::memset(infinite, 0, bundles * sizeof(Mask));
    look_up(terms, digits, top, 1);
    add_any(group_, +sums, +infinite, +terms, nullptr, bundles);
    if (addends.first) {
      group_.load(terms, no_addend, addends, count);
      add_any(group_, +sums, +infinite, +terms, +no_addend, bundles);
    }
    group_.store(out, sums, infinite, count);
  }

 private:
  // The terms of some rows for the whole batch, row after row.
  [[gnu::noinline]] void look_up(Point* terms, const Digits& digits, int first_row, int rows) const {
    for (int row = first_row; row < first_row + rows; ++row) {
      const std::uint8_t* digit = digits.first + row * digits.stride;
      const std::size_t bundles = digits.stride / F::lanes;
      rows_[row].gather(terms, digit, bundles);
      for (std::size_t i = 0; i < bundles; ++i) {
        group_.f.negate_where(F::bit_of(digit + i * F::lanes, digit_sign_bit), terms[i].y);
      }
      terms += bundles;
    }
  }

  const Group<F>& group_;
  const int length_;
  F::Row* const rows_;
};

}  // namespace
}  // namespace pkbench::batch
