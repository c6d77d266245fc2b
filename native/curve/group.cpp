#include "curve/group.hpp"

#include <stdexcept>

#include "curve/affine.hpp"
#include "curve/conversion.hpp"
#include "curve/homogeneous.hpp"
#include "curve/jacobian.hpp"
#include "curve/levelled.hpp"
#include "curve/lopez_dahab.hpp"

namespace pkbench {
namespace {

template <class Coordinates>
class GroupIn final : public Group {
 public:
  explicit GroupIn(Coordinates coordinates) : coordinates_(std::move(coordinates)), one_(field().one()) {}

  Point twice(const Point& p) const override { return coordinates_.twice(p); }

  Point add(const Point& p, const Point& q) const override {
    if (q.z == one_) return add_vartime(coordinates_, p, Affine<AnyField>{q.x, q.y});
    return add_vartime(coordinates_, p, q);
  }

  Point negate(const Point& p) const override { return negated(field(), p); }
  Point load(Bytes point) const override { return load_point(coordinates_.curve, point); }
  void store(std::span<Point> points, MutableBytes out) const override { store_points(coordinates_, points, out); }

 private:
  const AnyField& field() const { return coordinates_.curve.field; }

  Coordinates coordinates_;
  AnyField::Element one_;
};

template <class Coordinates>
std::unique_ptr<Group> group_in(Coordinates coordinates) {
  return std::make_unique<GroupIn<Coordinates>>(std::move(coordinates));
}

template <template <class> class Coordinates>
std::unique_ptr<Group> projective_group(const Curve& curve, const AnyField& field, Team* level_team) {
  if (level_team) return group_in(Levelled<Coordinates>(curve, field, *level_team));
  return group_in(Coordinates<AnyField>{{field, curve}});
}

}  // namespace

std::unique_ptr<Group> make_group(const Curve& curve, const AnyField& field, std::string_view coordinates,
                                  Team* level_team) {
  if (coordinates == "affine") return group_in(AffineCoordinates<AnyField>{{field, curve}});
  if (coordinates == "homogeneous") return projective_group<HomogeneousCoordinates>(curve, field, level_team);
  if (coordinates == "lopez-dahab") return projective_group<LopezDahabCoordinates>(curve, field, level_team);
  if (coordinates == "jacobian") return projective_group<JacobianCoordinates>(curve, field, level_team);
  throw std::logic_error("unknown coordinates");
}

}  // namespace pkbench
