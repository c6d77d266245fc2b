#include "algorithms/shared/seeded_points.hpp"

#include <utility>

#include "catalogue/axes.hpp"
#include "parallel/kernel.hpp"
#include "scalar/add_subtract.hpp"
#include "scalar/recoding.hpp"
#include "support/seeded.hpp"

namespace pkbench {

void write_multiples_of_generator(const Curve& curve, const mpz_class& s, MutableBytes points) {
  const auto field = gmp_field(curve.p);
  const auto group = make_group(curve, *field, "jacobian");
  const Point generator = group->load(curve.generator());
  Point next = multiply_left_to_right(*group, Bits(to_bytes(s, curve.scalar_bytes())), 2, generator);
  in_chunks(points.size() / curve.point_bytes(), 256, [&](size_t first, size_t count) {
    std::vector<Point> chunk(count);
    for (Point& point : chunk) point = std::exchange(next, group->add(next, generator));
    group->store(chunk, slice(points, curve.point_bytes(), first, count));
  });
}

void write_seeded_points(const Curve& curve, uint64_t seed, MutableBytes points) {
  write_multiples_of_generator(curve, Seeded(seed).positive_below("point", 0, curve.n - kMaxMessageLength), points);
}

}  // namespace pkbench
