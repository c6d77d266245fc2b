// A curve's coefficients in a field, and the two places where they enter the group law:
//
//   slope of the tangent = (3 x^2 + 2 A x + a) / 2y        x3 = slope^2 - A - x1 - x2
//
// Costs count multiplications (M), including those by a coefficient, and squarings (S).
#pragma once

#include "curve/curve.hpp"
#include "field/field.hpp"

namespace pkbench {

template <class F>
struct Affine {
  typename F::Element x, y;
};

// The coordinate system says what it stands for. In all of them z = 0 is infinity and z = 1 is (x, y).
template <class F>
struct Projective {
  typename F::Element x, y, z;
};

template <class F>
class Equation {
 public:
  using Element = typename F::Element;

  // Keeps a reference to the field.
  Equation(const F& field, const Curve& curve)
      : field(field),
        p_(to_bytes(curve.p, curve.field_bytes())),
        shape_(shape_of(curve)),
        A_(constant(curve.A)),
        twice_A_(constant(2 * curve.A % curve.p)),
        a_(constant(curve.a)),
        b_(constant(curve.b)) {}

  const F& field;

  size_t field_bytes() const { return p_.size(); }
  bool is_coordinate(Bytes bytes) const { return std::memcmp(bytes.data(), p_.data(), p_.size()) < 0; }

  Element times_two(const Element& x) const { return field.add(x, x); }
  Element times_three(const Element& x) const { return field.add(times_two(x), x); }

  // 3 x^2 + 2 A x w + a w^2: the tangent's numerator at x/w, times w^2.
  // 1M for a = -3, 1S for a = 0, 1M + 2S for another a, and 2M + 1S on a Montgomery curve.
  Element tangent(const Element& x, const Element& w) const {
    const F& f = field;
    if (shape_ == Shape::kMinusThree) return times_three(f.mul(f.sub(x, w), f.add(x, w)));
    if (shape_ == Shape::kZero) return times_three(f.sqr(x));
    if (shape_ == Shape::kMontgomery) return f.add(f.mul(x, f.add(times_three(x), f.mul(twice_A_, w))), f.sqr(w));
    return f.add(times_three(f.sqr(x)), f.mul(a_, f.sqr(w)));
  }

  // The same at w = 1: 1S, or 1M on a Montgomery curve.
  Element tangent(const Element& x) const {
    const F& f = field;
    return f.add(has_A() ? f.mul(x, f.add(times_three(x), twice_A_)) : times_three(f.sqr(x)), a_);
  }

  bool tangent_needs_w() const { return shape_ != Shape::kZero; }
  bool has_A() const { return shape_ == Shape::kMontgomery; }
  const Element& A() const { return A_; }

  // value - A * scale: 1M on a Montgomery curve, and otherwise free.
  Element minus_A(const Element& value, const Element& scale) const {
    return has_A() ? field.sub(value, field.mul(A_, scale)) : value;
  }

  // 2M + 1S.
  bool contains(const Element& x, const Element& y) const {
    const F& f = field;
    return f.sqr(y) == f.add(f.mul(f.add(f.mul(f.add(x, A_), x), a_), x), b_);
  }

 private:
  enum class Shape { kMinusThree, kZero, kMontgomery, kGeneral };

  static Shape shape_of(const Curve& curve) {
    if (curve.is_montgomery()) return Shape::kMontgomery;
    if (curve.a == 0) return Shape::kZero;
    return curve.a + 3 == curve.p ? Shape::kMinusThree : Shape::kGeneral;
  }

  Element constant(const mpz_class& value) const { return field.load(to_bytes(value, field_bytes())); }

  Buffer p_;
  Shape shape_;
  Element A_, twice_A_, a_, b_;
};

}  // namespace pkbench
