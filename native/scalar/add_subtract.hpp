// Multiplication by signed digits, from either end. A window of w bits allows odd digits below 2^(w - 1) in size.
#pragma once

#include <cstdlib>

#include "curve/group.hpp"

namespace pkbench {

inline size_t odd_digit_count(int window) { return size_t{1} << (window - 2); }

// sum + point for a positive digit, sum - point for a negative one.
inline Point add_signed(const Group& group, const Point& sum, int digit, const Point& point) {
  return digit > 0 ? group.add(sum, point) : group.add(sum, group.negate(point));
}

// Horner's rule: doubles the sum, and adds from a table of the base's odd multiples.
template <class Source>
Point multiply_left_to_right(const Group& group, const Source& digits, int window, const Point& base) {
  std::vector<Point> multiples(odd_digit_count(window), base);
  const Point step = window > 2 ? group.twice(base) : Point{};
  for (size_t i = 1; i < multiples.size(); ++i) multiples[i] = group.add(step, multiples[i - 1]);

  Point sum{};
  for (ptrdiff_t i = std::ssize(digits) - 1; i >= 0; --i) {
    if (!is_zero(sum.z)) sum = group.twice(sum);
    if (const int digit = digits[i]) sum = add_signed(group, sum, digit, multiples[std::abs(digit) / 2]);
  }
  return sum;
}

// From the low end the doublings do not depend on the additions, so the work comes in two halves. This is the first:
// it calls emit(digit, 2^i base) for each digit i that is not zero.
template <class Source, class Emit>
void double_right_to_left(const Group& group, const Source& digits, Point power, Emit emit) {
  for (ptrdiff_t i = 0; i < std::ssize(digits); ++i) {
    if (i > 0) power = group.twice(power);
    if (const int digit = digits[i]) emit(digit, power);
  }
}

// The second half: adds up digit * point, with one running sum for each size of digit (Yao's method).
class Adder {
 public:
  Adder(const Group& group, int window) : group_(group), sums_(odd_digit_count(window)) {}

  void add(int digit, const Point& point) {
    Point& sum = sums_[std::abs(digit) / 2];
    sum = add_signed(group_, sum, digit, point);
  }

  // Returns the total of (2i + 1) sums[i], and starts afresh.
  Point take_total() {
    Point running{}, weighted{};
    for (size_t i = sums_.size() - 1; i > 0; --i) {
      running = group_.add(running, sums_[i]);
      weighted = group_.add(weighted, running);
    }
    running = group_.add(running, sums_[0]);
    std::ranges::fill(sums_, Point{});
    return is_zero(weighted.z) ? running : group_.add(group_.twice(weighted), running);
  }

 private:
  const Group& group_;
  std::vector<Point> sums_;
};

template <class Source>
Point multiply_right_to_left(const Group& group, const Source& digits, int window, const Point& base) {
  Adder adder(group, window);
  double_right_to_left(group, digits, base, [&](int digit, const Point& point) { adder.add(digit, point); });
  return adder.take_total();
}

}  // namespace pkbench
