#include "parallel/waiting.hpp"
#include "scalar/methods.hpp"

namespace pkbench {
namespace {

struct alignas(kNoSharing) Rung {
  Point point;
};

// rungs[1] - rungs[0] is the base throughout. Each step writes the other pair, so its halves are independent.
Point climb(const Group& group, Team* team, const Bits& bits, const Point& base) {
  Rung pairs[2][2] = {{{}, {base}}};
  Rung *rungs = pairs[0], *next = pairs[1];
  for (ptrdiff_t i = bits.size() - 1; i >= 0; --i) {
    // The caller takes the longer half, so that the handover overlaps it.
    const auto half_step = [&group, rungs, next, bit = bits[i]](int member) {
      if (member == 0) {
        next[1 - bit].point = group.add(rungs[0].point, rungs[1].point);
      } else {
        next[bit].point = group.twice(rungs[bit].point);
      }
    };
    if (team) {
      team->run(2, half_step);
    } else {
      half_step(0);
      half_step(1);
    }
    std::swap(rungs, next);
  }
  return rungs[0].point;
}

}  // namespace

ScalarMethod montgomery_ladder(const Group& group, Team* team) {
  return [&group, team](Bytes scalars, std::span<Point> points) {
    for (size_t i = 0; i < points.size(); ++i) {
      points[i] = climb(group, team, Bits(scalar_of(scalars, points, i)), points[i]);
    }
  };
}

}  // namespace pkbench
