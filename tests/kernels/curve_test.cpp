// The curve kernels against the chord-and-tangent rule on GMP.
#include <set>

#include "batch/self_test.hpp"
#include "each_form.hpp"
#include "schemes/koblitz.hpp"

namespace pkbench::batch {
namespace {

struct Xy {
  mpz_class x, y;
};
using Point = std::optional<Xy>;  // Empty at infinity.

Point add(const Curve& c, const Point& p, const Point& q) {
  if (!p || !q) return p ? p : q;
  if (p->x == q->x && (p->y + q->y) % c.p == 0) return {};
  const mpz_class slope = p->x == q->x ? mod(((3 * p->x + 2 * c.A) * p->x + c.a) * inverse_mod(2 * p->y, c.p), c.p)
                                       : mod((q->y - p->y) * inverse_mod(q->x - p->x, c.p), c.p);
  const mpz_class x = mod(slope * slope - c.A - p->x - q->x, c.p);
  return Xy{x, mod(slope * (p->x - x) - p->y, c.p)};
}

Point negate(const Curve& c, const Point& p) { return p ? Xy{p->x, mod(-p->y, c.p)} : p; }

Point times(const Curve& c, const mpz_class& k, const Point& p) {
  Point sum;
  for (size_t bit = bit_length(k); bit-- > 0;) {
    sum = add(c, sum, sum);
    if (mpz_tstbit(k.get_mpz_t(), bit)) sum = add(c, sum, p);
  }
  return sum;
}

Buffer to_wire(const Curve& c, const std::vector<Point>& points) {
  Buffer wire;
  for (const Point& p : points) {
    const Buffer bytes = p ? c.point(p->x, p->y) : Buffer(c.point_bytes(), 0xff);
    wire.insert(wire.end(), bytes.begin(), bytes.end());
  }
  return wire;
}

// Every point of a tiny curve, infinity first.
std::vector<Point> all_points(const Curve& c) {
  std::vector<Point> points(1);
  for (long x = 0, p = c.p.get_si(); x < p; ++x) {
    const long square = c.y_squared(x).get_si();
    for (long y = 0; y < p; ++y) {
      if (y * y % p == square) points.push_back(Xy{x, y});
    }
  }
  return points;
}

// Multiplications, each with a point to add to it or to subtract it from.
struct Problems {
  void push(const mpz_class& k, const Point& base, const Point& product, const Point& other) {
    const Buffer bytes = to_bytes(k, scalar_bytes);
    scalars.insert(scalars.end(), bytes.begin(), bytes.end());
    bases.push_back(base);
    products.push_back(product);
    others.push_back(other);
  }

  // The other point is in turn one that cancels or doubles the product, infinity, and the base.
  void push(const mpz_class& k, const Point& base) {
    const Point product = times(curve, k, base);
    push(k, base, product, std::array{product, negate(curve, product), Point{}, base, base}[bases.size() % 5]);
  }

  // Items [first, first + count), in one call for each batch that they need.
  void check(const CurveKernel& kernel, const FixedBase* table, size_t first, size_t count, bool with_others) const {
    if (count > max_batch) check(kernel, table, first + max_batch, count - max_batch, with_others);
    count = std::min(count, max_batch);
    const auto part = [&](const std::vector<Point>& points) {
      return to_wire(curve, {points.begin() + first, points.begin() + first + count});
    };
    const size_t point = curve.point_bytes();
    const Buffer base_bytes = part(bases), other_bytes = part(others);
    const Scalars k{{&scalars[first * scalar_bytes], scalar_bytes}, scalar_bytes};
    const PointsIn other = with_others ? PointsIn{other_bytes.data(), point} : PointsIn{};
    Buffer out((count + 1) * point, 0xa5);
    if (table) {
      table->multiply({out.data(), point}, k, other, count);
    } else {
      ASSERT_TRUE(kernel.multiply({out.data(), point}, k, {base_bytes.data(), point}, other, count));
    }
    const auto item = [&](size_t i) { return Buffer(&out[i * point], &out[i * point] + point); };
    for (size_t i = 0; i < count; ++i) {
      Point expected = products[first + i];
      if (with_others) expected = add(curve, others[first + i], table ? expected : negate(curve, expected));
      ASSERT_EQ(item(i), to_wire(curve, {expected}))
          << curve.name << (table ? ", fixed" : ", variable") << " base, item " << first + i << " in a batch of "
          << count << ", k = " << to_integer(slice(scalars, scalar_bytes, first + i)).get_str(16);
    }
    ASSERT_EQ(item(count), Buffer(point, 0xa5)) << "wrote past the batch";
  }

  void check_all(const CurveKernel& kernel, const FixedBase* table) const {
    check(kernel, table, 0, bases.size(), false);
    check(kernel, table, 0, bases.size(), true);
  }

  const Curve& curve;
  size_t scalar_bytes;
  Buffer scalars{};
  std::vector<Point> bases{}, products{}, others{};
};

struct Curves : EachForm {
  std::unique_ptr<CurveKernel> kernel_for(const Curve& c) const { return make_curve_kernel(form(), c); }

  // The AVX2 form has five curves. For any other form, a missing kernel fails the test.
  static bool lacks(const Curve& c) {
    return form().name == "avx2" &&
           !std::set<std::string>{"P-256", "secp256k1", "Curve25519", "P-384", "P-521"}.contains(c.name);
  }

  static std::unique_ptr<FixedBase> table_for(const CurveKernel& kernel, const Curve& c, const Point& base) {
    return std::unique_ptr<FixedBase>(kernel.tabulate(to_wire(c, {base}).data()));
  }

  Point random_point(const Curve& c) { return times(c, random.get_z_range(c.n - 1) + 1, Xy{c.gx, c.gy}); }
};

TEST_P(Curves, MultiplyEdgeAndRandomScalarsOnEveryCurve) {
  for (const Curve& c : named_curves()) {
    if (lacks(c)) continue;
    const Point base = random_point(c);
    Problems problems{c, c.scalar_bytes()};
    const mpz_class limit = mpz_class(1) << 8 * c.scalar_bytes();
    for (const mpz_class& k : std::vector<mpz_class>{0, 1, 2, c.n - 2, c.n - 1, c.n, c.n + 1, limit - 1}) {
      problems.push(k, base);
      problems.push(random.get_z_range(limit), base);
    }
    const auto kernel = kernel_for(c);
    problems.check_all(*kernel, nullptr);
    problems.check_all(*kernel, table_for(*kernel, c, base).get());
  }
}

// The scalar of item i has the digit i in every row, whatever the form's window.
TEST_P(Curves, FindEveryEntryOfATable) {
  const Curve& c = curve_named("P-256");
  const Point g = Xy{c.gx, c.gy};
  const int window = form().name == "words"                          ? 6
                     : form().name == "adx" || form().name == "avx2" ? 8
                                                                     : 7,
            rows = 255 / window;
  const mpz_class ones = ((mpz_class(1) << window * rows) - 1) / ((1 << window) - 1);
  const Point step = times(c, 2 * ones, g);
  Problems problems{c, c.scalar_bytes()};
  Point product = g;
  for (int i = 0; i < 1 << window; ++i, product = add(c, product, step))
    problems.push(2 * i * ones + 1, g, product, {});
  const auto kernel = kernel_for(c);
  problems.check(*kernel, table_for(*kernel, c, g).get(), 0, problems.bases.size(), false);
}

TEST_P(Curves, TakeScalarsLongerThanTheOrder) {
  for (const char* name : {"toy-32", "secp160r1", "Curve25519", "P-256", "secp256k1"}) {
    const Curve& c = curve_named(name);
    if (lacks(c)) continue;
    const Point base = random_point(c);
    Problems problems{c, 90};
    for (const mpz_class& k : std::vector<mpz_class>{0, c.n << 300, (c.n << 300) + 1, random.get_z_bits(720)}) {
      problems.push(k, base);
    }
    const auto kernel = kernel_for(c);
    problems.check_all(*kernel, nullptr);
    problems.check_all(*kernel, table_for(*kernel, c, base).get());
  }
}

TEST_P(Curves, KeepItemsApartInShortBatches) {
  for (const char* name : {"toy-64", "Curve25519", "P-256", "secp256k1", "P-384"}) {
    const Curve& c = curve_named(name);
    if (lacks(c)) continue;
    const Point base = random_point(c);
    Problems variable{c, c.scalar_bytes()}, fixed = variable;
    for (int i = 0; i < 19; ++i) {
      const mpz_class k = i == 7 ? c.n : random.get_z_range(c.n);
      variable.push(k, i == 5 ? Point{} : times(c, i + 1, base));
      fixed.push(k, base);
    }
    const auto kernel = kernel_for(c);
    const auto table = table_for(*kernel, c, base);
    for (size_t count = 1; count <= 17; count += form().name == "plain" ? 4 : 1) {
      variable.check(*kernel, nullptr, count % 3, count, true);
      fixed.check(*kernel, table.get(), count % 3, count, true);
    }
  }
}

// Only a long batch keeps its running multiples affine. The scalars near 0 and n give the smallest and largest ones.
TEST_P(Curves, MultiplyAFullBatch) {
  for (const char* name : {"toy-64", "P-256", "secp256k1", "P-384", "P-521"}) {
    const Curve& c = curve_named(name);
    if (lacks(c) || (form().name == "plain" && c.bits() > 64)) continue;
    const Point g = Xy{c.gx, c.gy};
    Problems problems{c, c.scalar_bytes()};
    for (const mpz_class& step : {mpz_class(1), mpz_class(random.get_z_range(c.n))}) {
      const Point step_point = times(c, step, g);
      const long reach = max_batch / 4;
      Point product = negate(c, times(c, reach, step_point));
      for (long i = -reach; i < reach; ++i, product = add(c, product, step_point)) {
        problems.push(mod(i * step, c.n), g, product, {});
      }
    }
    const auto kernel = kernel_for(c);
    problems.check(*kernel, nullptr, 0, max_batch, false);
    problems.check(*kernel, table_for(*kernel, c, g).get(), 0, max_batch, false);
  }
}

// The last additions of these meet equal and opposite points.
TEST_P(Curves, MultiplyByScalarsNearZeroAndTheEndomorphism) {
  const mpz_class lambda("5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72", 16);
  for (const char* name : {"P-256", "secp256k1"}) {
    const Curve& c = curve_named(name);
    const Point g = Xy{c.gx, c.gy};
    Problems problems{c, c.scalar_bytes()};
    for (const mpz_class& step : {mpz_class(1), lambda}) {
      const Point step_point = times(c, step, g);
      Point product = negate(c, times(c, 64, step_point));
      for (int i = -64; i <= 64; ++i, product = add(c, product, step_point)) {
        problems.push(mod(i * step, c.n), g, product, {});
      }
    }
    problems.check(*kernel_for(c), nullptr, 0, problems.bases.size(), false);
  }
}

TEST_P(Curves, AreExhaustivelyRightOnTinyCurves) {
  if (form().name == "adx" || form().name == "avx2") GTEST_SKIP() << "at this size it is the words form";
  // Prime orders on both sides of the digit boundaries, with a = -3 and without; then two Montgomery curves.
  for (auto [p, A, a] :
       {std::array{139, 0, 136}, {251, 0, 5}, {1019, 0, 1016}, {1051, 0, 0}, {1109, 2, 1}, {1051, 2, 1}}) {
    Curve c{"tiny", p, A, a, 0, 0, 0, 0, 0};
    std::vector<Point> points;
    do {
      A ? c.A += 4 : ++c.b;
      points = all_points(c);
      c.h = A ? points.size() & -points.size() : 1;
      c.n = points.size() / c.h;
    } while (c.n < 128 || c.n == c.p || !mpz_probab_prime_p(c.n.get_mpz_t(), 20));
    const Point g = times(c, c.h, points[9]);
    ASSERT_TRUE(g);
    c.gx = g->x, c.gy = g->y;

    Problems scalars{c, 2}, bases{c, 2};
    for (mpz_class k = 0; k <= 2 * c.n; ++k) scalars.push(k, g);
    for (const Point& point : points) {
      const bool small_order = !times(c, c.h, point);
      for (int k = 0; small_order && k < 20; ++k) bases.push(k, point);
      bases.push(bases.bases.size() % 3 ? random.get_z_bits(16) : mpz_class(c.n * c.h - 1), point);
    }
    const auto kernel = kernel_for(c);
    scalars.check_all(*kernel, nullptr);
    scalars.check_all(*kernel, table_for(*kernel, c, g).get());
    bases.check(*kernel, nullptr, 0, bases.bases.size(), true);
  }
}

TEST_P(Curves, RefuseOneBadPointInAnyLane) {
  for (const char* name : {"secp160r1", "Curve25519", "P-521"}) {
    const Curve& c = curve_named(name);
    if (lacks(c)) continue;
    const auto kernel = kernel_for(c);
    const size_t count = 17, point = c.point_bytes();
    const Buffer good = to_wire(c, std::vector<Point>(count, Xy{c.gx, c.gy})), one{1};
    Buffer out(good.size());
    const auto accepts = [&](const Buffer& bases, const Buffer& minuends) {
      return kernel->multiply({out.data(), point}, {{one.data()}, 1}, {bases.data(), point}, {minuends.data(), point},
                              count);
    };
    EXPECT_TRUE(accepts(good, good));
    Buffer bad;
    for (size_t lane = 0; lane < count; ++lane) {
      bad = good;
      bad[(lane + 1) * point - 1] ^= 1;
      EXPECT_FALSE(accepts(bad, good)) << name << ", lane " << lane;
    }
    EXPECT_FALSE(accepts(good, bad)) << name;
    if (c.bits() % 8 == 0) continue;
    bad = good;
    write_integer(c.gx + c.p, slice(bad, point / 2, 0));
    EXPECT_FALSE(accepts(bad, good)) << name << ", x not reduced";
  }
}

TEST_P(Curves, LiftXToTheEvenY) {
  for (const Curve& c : named_curves()) {
    if (c.p % 8 == 1 || lacks(c)) continue;
    const size_t count = 19, field = c.field_bytes();
    Buffer points(2 * count * field);
    for (size_t i = 0; i < count; ++i)
      write_integer(i ? random.get_z_range(c.p) : mpz_class(0), slice(points, field, 2 * i));
    bool found[count];
    kernel_for(c)->lift_vartime({points.data(), 2 * field}, found, count);
    for (size_t i = 0; i < count; ++i) {
      const mpz_class square = c.y_squared(to_integer(slice(points, field, 2 * i)));
      const mpz_class y = to_integer(slice(points, field, 2 * i + 1));
      ASSERT_EQ(found[i], mpz_legendre(square.get_mpz_t(), c.p.get_mpz_t()) >= 0) << c.name;
      ASSERT_TRUE(!found[i] || (y * y % c.p == square && y % 2 == 0 && y < c.p)) << c.name;
    }
  }
}

TEST_P(Curves, SelfTestCatchesWrongArithmetic) {
  const Curve& c = curve_named(form().name == "avx2" ? "P-256" : "secp128r1");
  const auto words = make_curve_kernel(*runnable_form("words"), c);
  EXPECT_NO_THROW(check_curve_kernel(*kernel_for(c), *words, c));
  Curve wrong = c;
  wrong.n += 2;
  EXPECT_THROW(check_curve_kernel(*kernel_for(wrong), *words, c), std::runtime_error);
}

ON_FORMS(Curves, "words", "adx", "avx2", "ifma", "plain");

}  // namespace
}  // namespace pkbench::batch
