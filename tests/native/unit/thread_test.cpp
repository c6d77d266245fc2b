// The code whose threads talk to each other. Runs under ThreadSanitizer.
#include <numeric>

#include "field/karatsuba.hpp"
#include "parallel/ring.hpp"
#include "scalar/methods.hpp"
#include "tiny_curve.hpp"

namespace pkbench {
namespace {

TEST(Ring, KeepsOrderAsItWraps) {
  for (const size_t slots : {1, 2, 3, 64}) {
    Ring<int> ring(slots, slots % 2 == 0);
    std::vector<int> sent(500), received;
    std::iota(sent.begin(), sent.end(), 0);
    std::thread reader([&] {
      while (received.size() < sent.size()) ring.pop([&](int item) { received.push_back(item); });
    });
    for (const int item : sent) ring.push([&](int& slot) { slot = item; });
    ring.flush();
    reader.join();
    EXPECT_EQ(received, sent);
  }
}

TEST(Team, RunsEachMemberOnceAndSurvivesAnException) {
  for (const auto make : {waiting_team, new_threads_team}) {
    const auto team = make(Placement({}, 4));
    std::vector<int> calls(4);
    for (int round = 0; round < 40; ++round) team->run(round % 4 + 1, [&](int member) { ++calls[member]; });
    const auto last_throws = [](int member) {
      if (member == 3) throw std::domain_error("from a helper");
    };
    EXPECT_THROW(team->run(4, last_throws), std::domain_error);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));  // Waiting helpers fall asleep.
    team->run(4, [&](int member) { ++calls[member]; });
    EXPECT_EQ(calls, (std::vector<int>{41, 31, 21, 11}));
  }
}

struct Splits : testing::Test {
  Buffer products(const Group& group, const ScalarMethod& multiply) const {
    const Buffer scalars = {0xde, 0xad, 0xbe, 0, 0, 0, 0xaa, 0xaa, 0xaa, 0, 0, 1};
    std::vector<Point> points(4, group.load(curve.generator()));
    multiply(scalars, points);
    return stored(group, points, curve.point_bytes());
  }

  const Curve& curve = curve_named("M-221");
  std::unique_ptr<AnyField> field = gmp_field(curve.p);
  std::unique_ptr<Group> group = make_group(curve, *field, "jacobian");
  Buffer expected = products(*group, add_subtract(*group, recoding_of("binary", 2)));
};

TEST_F(Splits, PipelineWrapsItsBuffer) {
  const auto team = waiting_team(Placement({}, 2));
  for (const size_t slots : {1, 2, 5, 64}) {
    for (const char* method : {"mof", "wnaf"}) {
      const ScalarMethod multiply = pipeline(*group, recoding_of(method, 3), *team, slots);
      for (int batch = 0; batch < 3; ++batch) EXPECT_EQ(products(*group, multiply), expected);
    }
  }
}

TEST_F(Splits, Ladder) {
  EXPECT_EQ(products(*group, montgomery_ladder(*group, waiting_team(Placement({}, 2)).get())), expected);
  EXPECT_EQ(products(*group, montgomery_ladder(*group, new_threads_team(Placement({}, 2)).get())), expected);
}

TEST_F(Splits, FieldLevels) {
  const auto team = waiting_team(Placement({}, 4));
  const auto levelled = make_group(curve, *field, "homogeneous", team.get());
  EXPECT_EQ(products(*levelled, add_subtract(*levelled, recoding_of("naf", 2))), expected);
}

TEST_F(Splits, Karatsuba) {
  const Limbs<4> x = to_limbs<4>(curve.gy), y = to_limbs<4>(curve.n);
  for (const int threads : {2, 3}) {
    EXPECT_EQ(Karatsuba<4>{waiting_team(Placement({}, threads)).get()}(x, y), to_limbs<8>(curve.gy * curve.n));
  }
}

}  // namespace
}  // namespace pkbench
