#include "framework/interfaces/ccd.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "framework/core/registry.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

double distance_at(const CcdQuery& query, double t) {
  return norm(closest(query.kind, moved(query.x, query.move, t)).separation);
}

class ConservativeCcd : public testing::TestWithParam<std::string> {
 protected:
  static double safe_time(const CcdQuery& query) {
    std::array<double, 1> time{};
    make_plugin<Ccd>(GetParam())->safe_times({&query, 1}, time);
    return time[0];
  }
};

TEST_P(ConservativeCcd, NeverPassesTheLeastDistanceAndStopsOnlyWhenClose) {
  Random random(1);
  int stopped = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    CcdQuery query{static_cast<PairKind>(trial % 3), {}, {}, 0.02, 0.03};
    for (int k = 0; k < 4; ++k) {
      query.x[k] = random.vec();
      query.move[k] = 2 * random.vec();
    }
    if (query.kind == PairKind::point_edge)
      std::tie(query.x[3], query.move[3]) = std::pair(query.x[2], query.move[2]);
    if (distance_at(query, 0) < query.enough) continue;
    const double time = safe_time(query);
    for (int k = 0; k <= 100; ++k)
      ASSERT_GE(distance_at(query, time * k / 100), query.least * (1 - 1e-9)) << trial;
    if (time == 1) continue;
    ++stopped;
    ASSERT_LT(distance_at(query, time), query.enough) << trial;
  }
  EXPECT_GT(stopped, 200);
}

TEST_P(ConservativeCcd, LetsAPointSlideFarAtATinyHeight) {
  const PairPoints x{{{-0.4, 0, 1e-9}, {-1, -1, 0}, {2, 0, 0}, {-1, 1, 0}}};
  EXPECT_EQ(safe_time({PairKind::point_triangle, x, {{{0.9, 0, 0}, {}, {}, {}}}, 1e-10, 2e-10}), 1);
}

TEST_P(ConservativeCcd, StopsAPointThatEntersATriangleWithinItsPlane) {
  const PairPoints x{{{-1, 0.25, 0}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  EXPECT_NEAR(safe_time({PairKind::point_triangle, x, {{{4, 0, 0}, {}, {}, {}}}}), 0.25 - 1e-6,
              1e-6);
}

INSTANTIATE_TEST_SUITE_P(All, ConservativeCcd, testing::Values("additive", "inclusion"));

TEST(Inclusion, StaysConservativeWhenItsWorkRunsOut) {
  const CcdQuery query{PairKind::edge_edge,
                       {{{-1, 0, 1}, {1, 0, 1}, {0, -1, 0}, {0, 1, 0}}},
                       {{{0, 0, -3}, {0, 0, -3}, {}, {}}}};
  double last = -1;
  for (const int cells : {1, 30, 100000}) {
    Value table;
    table.set("max_cells", to_value(cells));
    double time = 1;
    choose_plugin<Ccd>(Setting(table), "inclusion")()->safe_times({&query, 1}, {&time, 1});
    EXPECT_GT(time, std::exchange(last, time));
    EXPECT_LE(time, 1.0 / 3);
  }
}

TEST(HeightBound, StaysBelowTheHeightAboveATiltingPlane) {
  Random random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const PairPoints x{{random.vec() + Vec3{0, 0, 1.1}, {}, {1, 0, 0}, {0, 1, 0}}};
    const PairPoints move{random.vec(), 0.2 * random.vec(), 0.2 * random.vec(), 0.2 * random.vec()};
    const auto [start, rate] = height_bound(x, move);
    for (double t = 0; t <= 1 && start + t * rate > 0; t += 0.125) {
      ASSERT_GE(height_bound(moved(x, move, t), {}).start, start + t * rate - 1e-12);
    }
  }
}

}  // namespace
}  // namespace weft
