// What the curve code asks of a prime field. An element holds `lanes` independent values: eight or sixteen in a
// LaneField, one in a WordField. The curve code is written once for both.
#pragma once

#include <concepts>

#include "batch/support/number.hpp"

namespace pkbench::batch {

// A digit is one byte: the index of a table entry, and this bit if the entry is to be negated.
constexpr int digit_sign_bit = 7;

// The output comes first and may alias an input. No operation branches on a value, mask or digit, or takes an address
// from one. Whatever points at numbers or digits points at one for each lane.
template <class F>
concept Field = requires(const F& f, typename F::Element x, typename F::Pair pair, typename F::Row row, Mask mask,
                         Number* numbers, const std::uint8_t* digits) {
  f.load(x, numbers);   // Numbers below p.
  f.store(numbers, x);  // Fully reduced.
  f.mul(x, x, x);
  f.sqr(x, x);
  f.mul_small(x, x, x, Word{});  // By one constant below 2^32, given both as an element and as a word.
  f.add(x, x, x, x);             // Two or three terms.
  f.sub(x, x, x, x, x);          // The first minus one, two or three others.
  f.three_halves(x, x);
  f.negate_where(mask, x);
  f.select(x, mask, x, x);  // The first where the mask is set, else the second.
  { f.is_zero(x) } -> std::same_as<Mask>;
  f.exchange(x, x, 1);  // Lane i takes lane i ^ distance.

  { f.bit_of(digits, digit_sign_bit) } -> std::same_as<Mask>;
  f.template scan<16>(pair, &pair, digits);  // Each lane has a table of its own.
  row.gather(&pair, digits, 1);              // Some bundles, all from one row of 2^(Row::window - 1) entries.
  row.set(0, pair, 0);                       // An entry, from a lane.
};

}  // namespace pkbench::batch
