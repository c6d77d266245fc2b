// Scalar multiplication. Points are laid out as curve/curve.hpp says.
#pragma once

#include <memory>

#include "curve/curve.hpp"
#include "schemes/engine.hpp"

namespace pkbench {

struct MultiplySetup {
  const Curve& curve;
  // curve.scalar_bytes(), except for known answers whose scalars need more.
  size_t scalar_bytes;
  // The base of every product, or empty if each has its own. Benchmarks use the generator; known answers, any point.
  Bytes fixed_base;
  Options options;
};

struct MultiplyEngine : Engine {
  // products[i] = scalars[i] * points[i]; with a fixed base, `points` is empty. A point off the curve ends in
  // throw_off_curve(). Bases are finite. Benchmarks give bases of order n, and scalars in [1, n) or clamped ones on
  // Curve25519. Known answers give any scalar, and bases outside the subgroup where there is a cofactor.
  virtual void multiply(Bytes scalars, Bytes points, MutableBytes products) const = 0;

  // If not, only the x half of each product counts.
  virtual bool computes_y() const { return true; }
};

using MultiplyFactory = std::unique_ptr<MultiplyEngine>(const MultiplySetup&);

}  // namespace pkbench
