#include "curve/group.hpp"
#include "curve/jacobian.hpp"
#include "field/montgomery_field.hpp"

namespace pkbench {
namespace {

// A doubling has more additions than products, and calling each through AnyField costs more than doing it.
template <size_t N>
class FixedWidthGroup final : public Group {
 public:
  FixedWidthGroup(const Curve& curve, const AnyField& field)
      : general_(make_group(curve, field, "jacobian")), field_(curve.p), coordinates_{{field_, curve}} {}

  Point twice(const Point& p) const override { return wide(coordinates_.twice(narrow(p))); }

  Point add(const Point& p, const Point& q) const override {
    const Projective<F> other = narrow(q);
    if (other.z == field_.one()) return wide(add_vartime(coordinates_, narrow(p), Affine<F>{other.x, other.y}));
    return wide(add_vartime(coordinates_, narrow(p), other));
  }

  Point negate(const Point& p) const override { return wide(negated(field_, narrow(p))); }
  Point load(Bytes point) const override { return general_->load(point); }
  void store(std::span<Point> points, MutableBytes out) const override { general_->store(points, out); }

 private:
  using F = MontgomeryField<N>;

  static Projective<F> narrow(const Point& p) { return {resized<N>(p.x), resized<N>(p.y), resized<N>(p.z)}; }
  static Point wide(const Projective<F>& p) {
    return {resized<kMaxLimbs>(p.x), resized<kMaxLimbs>(p.y), resized<kMaxLimbs>(p.z)};
  }

  std::unique_ptr<Group> general_;
  F field_;
  JacobianCoordinates<F> coordinates_;
};

}  // namespace

std::unique_ptr<Group> fixed_width_group(const Curve& curve, const AnyField& montgomery_field) {
  return with_limb_count(bit_length(curve.p), [&](auto n) -> std::unique_ptr<Group> {
    return std::make_unique<FixedWidthGroup<n>>(curve, montgomery_field);
  });
}

}  // namespace pkbench
