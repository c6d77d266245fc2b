// What the curve code asks of a prime field. An element holds `lanes` independent values: eight or sixteen in a
// LaneField, four in a NarrowField, one in a WordField. The curve code is written once for all.
#pragma once

#include <concepts>

#include "batch/support/number.hpp"

namespace pkbench::batch {

// A digit is one byte: the index of a table entry, and this bit if the entry is to be negated.
constexpr int digit_sign_bit = 7;

// The output comes first and may alias an input. No operation branches on a value, mask or digit, or takes an address
// from one. Whatever points at numbers or digits points at one for each lane.
//
// A Factor is a sum or difference on its way into a product, which a field may leave without carries. Every Element is
// one too.
template <class F>
concept Field =
    requires(const F& f, typename F::Element x, typename F::Factor factor, typename F::Pair pair,
             typename F::Entry entry, typename F::Row row, Mask mask, Number* numbers, const std::uint8_t* digits) {
      f.load(x, numbers);   // Numbers below p.
      f.store(numbers, x);  // Fully reduced.
      f.mul(x, factor, factor);
      f.sqr(x, factor);
      f.mul_small(x, factor, x, Word{});  // By one constant below 2^29, given both as an element and as a word.
      f.add(x, x, x, x);                  // Two or three terms.
      f.sub(x, x, x, x, x);               // The first minus one, two or three others.
      f.add(factor, x, x);
      f.sub(factor, x, x);
      f.three_halves(x, x);
      f.negate_where(mask, x);
      f.select(factor, mask, factor, factor);  // The first where the mask is set, else the second. Also on elements.
      { f.is_zero(factor) } -> std::same_as<Mask>;
      f.exchange(x, x, 1);  // Lane i takes lane i ^ distance.

      // A product less something, which a field may reduce once for both.
      f.mul_sub(x, factor, factor, x);
      f.sqr_sub(x, factor, x, x, x);  // Less two or three elements.
      f.mul_sub_mul(x, factor, factor, factor, factor);
      f.mul_sub_sqr(x, factor, factor, factor);

      { f.bit_of(digits, digit_sign_bit) } -> std::same_as<Mask>;
      entry = pair;
      f.template scan<16>(pair, &entry, digits);  // Each lane has a table of its own.
      row.gather(&pair, digits, 1);               // Some bundles, all from one row of 2^(Row::window - 1) entries.
      row.set(0, pair, 0);                        // An entry, from a lane.
    };

// The products less something, for a field F that reduces after every operation.
template <class F>
struct StepByStep {
  template <class Element>
  [[gnu::always_inline]] void mul_sub(Element& out, const Element& a, const Element& b, const Element& term) const {
    Element product;
    self().mul(product, a, b);
    self().sub(out, product, term);
  }

  template <class Element>
  [[gnu::always_inline]] void sqr_sub(Element& out, const Element& a, const auto&... terms) const {
    Element square;
    self().sqr(square, a);
    self().sub(out, square, terms...);
  }

  template <class Element>
  [[gnu::always_inline]] void mul_sub_mul(Element& out, const Element& a, const Element& b, const Element& c,
                                          const Element& d) const {
    Element term;
    self().mul(term, c, d);
    mul_sub(out, a, b, term);
  }

  template <class Element>
  [[gnu::always_inline]] void mul_sub_sqr(Element& out, const Element& a, const Element& b, const Element& c) const {
    Element term;
    self().sqr(term, c);
    mul_sub(out, a, b, term);
  }

 private:
  const F& self() const { return static_cast<const F&>(*this); }
};

}  // namespace pkbench::batch
