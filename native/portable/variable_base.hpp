#pragma once

#include "portable/arithmetic.hpp"
#include "scalar/recoding.hpp"

namespace pkbench {

inline constexpr int kVariableBaseWindow = 5;

// Replaces each normalised point by its product with digits_of(index), a wNAF of kVariableBaseWindow bits. The tables
// of the whole batch are normalised together, which makes every addition a mixed one.
template <Field F, class DigitsOf>
void multiply_variable_bases_vartime(const PortableCurve<F>& curve, std::span<Projective<F>> points,
                                     DigitsOf digits_of) {
  constexpr size_t kOdd = 1 << (kVariableBaseWindow - 2);
  std::vector<Projective<F>> doubles(points.begin(), points.end()), tables(points.size() * kOdd);
  for (Projective<F>& point : doubles) curve.twice(point);
  curve.normalize(doubles);
  for (size_t i = 0; i < tables.size(); ++i) {
    tables[i] = i % kOdd == 0 ? points[i / kOdd] : tables[i - 1];
    if (i % kOdd > 0) curve.add(tables[i], doubles[i / kOdd]);
  }
  curve.normalize(tables);

  for (size_t i = 0; i < points.size(); ++i) {
    const Digits& digits = digits_of(i);
    Projective<F> sum{};
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
      curve.twice(sum);
      if (*digit != 0) curve.add(sum, tables[i * kOdd + std::abs(*digit) / 2], *digit);
    }
    points[i] = sum;
  }
}

}  // namespace pkbench
