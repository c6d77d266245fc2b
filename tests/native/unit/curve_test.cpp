#include "curve/homogeneous.hpp"
#include "curve/jacobian.hpp"
#include "curve/levelled.hpp"
#include "curve/lopez_dahab.hpp"
#include "field/multipliers.hpp"
#include "support/errors.hpp"
#include "tiny_curve.hpp"

namespace pkbench {
namespace {

// The same point with z = 1, and with another z: (P + T) - T.
std::vector<Point> forms_of(const Group& group, TinyCurve::Plain plain, TinyCurve::Plain detour) {
  const Point point = group.load(plain.bytes()), other = group.load(detour.bytes());
  return {point, group.add(group.add(point, other), group.negate(other))};
}

void expect_the_group_law(const TinyCurve& tiny, const Group& group) {
  const auto points = tiny.points();
  for (const auto s : points) {
    for (const Point& p : forms_of(group, s, points.back())) {
      ASSERT_EQ(stored(group, {group.twice(p)}), tiny.add(s, s).bytes());
      for (const auto t : points) {
        for (const Point& q : forms_of(group, t, points[3])) {
          ASSERT_EQ(stored(group, {group.add(p, q)}), tiny.add(s, t).bytes());
        }
      }
    }
  }
}

TEST(Curve, AddsEveryPairOfPoints) {
  for (const TinyCurve& tiny : kTinyCurves) {
    for (const char* coordinates : kCoordinateSystems) {
      SCOPED_TRACE(std::string(tiny.name) + " " + coordinates);
      expect_the_group_law(tiny, *make_group(tiny.curve(), *montgomery_field(tiny.p), coordinates));
    }
  }
}

TEST(Curve, AddsEveryPairOfPointsLevelByLevel) {
  for (const TinyCurve& tiny : {kTinyCurves[0], kTinyCurves[3]}) {
    for (const char* coordinates : std::span(kCoordinateSystems).subspan(1)) {
      SCOPED_TRACE(std::string(tiny.name) + " " + coordinates);
      expect_the_group_law(tiny, *make_group(tiny.curve(), *gmp_field(tiny.p), coordinates, serial_team().get()));
    }
  }
}

TEST(Curve, LoadsItsPointsAndNoOthers) {
  for (const TinyCurve& tiny : kTinyCurves) {
    const auto field = gmp_field(tiny.p);
    const auto group = make_group(tiny.curve(), *field, "jacobian");
    const auto points = tiny.points();
    for (int x = 0; x < 2 * tiny.p; ++x) {
      for (int y = 0; y < 2 * tiny.p; y += y < tiny.p ? 1 : 5) {
        const Buffer bytes = TinyCurve::Plain{x, y}.bytes();
        if (std::ranges::count(points, bytes, &TinyCurve::Plain::bytes)) {
          EXPECT_EQ(stored(*group, {group->load(bytes)}), bytes);
        } else {
          EXPECT_THROW(group->load(bytes), BadRequest);
        }
      }
    }
  }
}

TEST(Curve, NamedGeneratorsAreOnTheirCurves) {
  EXPECT_EQ(named_curves().size(), 16);
  for (const Curve& curve : named_curves())
    EXPECT_TRUE(curve.y_squared(curve.gx) == curve.gy * curve.gy % curve.p) << curve.name;
}

// Also checks that each level is one that the design allows.
std::string cost_of(const Program& program) {
  int multiplications = 0, squarings = 0;
  for (const Program::Level& level : program.levels()) {
    EXPECT_LE(level.size(), level.front().multiplies() ? 4 : 2);
    for (const Program::Step& step : level) {
      EXPECT_EQ(step.multiplies(), level.front().multiplies());
      multiplications += step.operation == Program::Operation::kMul;
      squarings += step.operation == Program::Operation::kSqr;
    }
  }
  return std::to_string(multiplications) + "M+" + std::to_string(squarings) + "S";
}

template <template <class> class Coordinates>
std::string costs_on(const char* name) {
  const auto field = gmp_field(curve_named(name).p);
  const auto team = serial_team();
  const Levelled<Coordinates> formulas(curve_named(name), *field, *team);
  return cost_of(formulas.doubling.program()) + " " + cost_of(formulas.addition.program()) + " " +
         cost_of(formulas.mixed_addition.program());
}

TEST(Curve, FormulasCostWhatTheDocsSay) {
  EXPECT_EQ(costs_on<JacobianCoordinates>("P-256"), "4M+4S 12M+4S 8M+3S");
  EXPECT_EQ(costs_on<JacobianCoordinates>("secp256k1"), "3M+4S 12M+4S 8M+3S");
  EXPECT_EQ(costs_on<JacobianCoordinates>("brainpoolP512r1"), "4M+6S 12M+4S 8M+3S");
  EXPECT_EQ(costs_on<JacobianCoordinates>("M-221"), "6M+6S 13M+5S 9M+4S");
  EXPECT_EQ(costs_on<HomogeneousCoordinates>("P-256"), "7M+3S 12M+2S 9M+2S");
  EXPECT_EQ(costs_on<HomogeneousCoordinates>("M-221"), "9M+4S 13M+2S 10M+2S");
  EXPECT_EQ(costs_on<LopezDahabCoordinates>("P-256"), "8M+3S 12M+5S 9M+4S");
  EXPECT_EQ(costs_on<LopezDahabCoordinates>("M-221"), "10M+4S 13M+5S 10M+4S");
}

}  // namespace
}  // namespace pkbench
