#include "framework/core/lanes.hpp"

#include <gtest/gtest.h>

#include "framework/contact/closest_lanes.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

TEST(Lanes, ArcTangentMatchesTheLibrarysInEveryOctant) {
  Random random(1);
  for (int trial = 0; trial < 20000; ++trial) {
    const double y = random.number() * std::pow(10, 6 * random.number()), x = random.number();
    const Lanes angles = atan2(Lanes(Double4{y, -y, y, 0}), Lanes(Double4{x, x, 0, x}));
    const std::array expected{std::atan2(y, x), std::atan2(-y, x), std::atan2(y, 0),
                              std::atan2(0, x)};
    for (int lane = 0; lane < 4; ++lane)
      ASSERT_NEAR(angles[lane], expected[lane], 1e-15 * std::abs(expected[lane])) << y << " " << x;
  }
  EXPECT_EQ(atan2(Lanes(0), Lanes(0))[0], 0);
}

TEST(Lanes, LogarithmMatchesTheLibrarysFromAQuarterToFour) {
  for (int step = -1000; step <= 1000; ++step) {
    const double number = std::pow(4, step / 1000.0);
    ASSERT_NEAR(log_near_one(number)[0], std::log(number), 1e-15) << number;
  }
  EXPECT_EQ(log_near_one(1)[0], 0);
}

TEST(Lanes, ClosestPointsAreThoseOfOnePairAtATime) {
  Random random(2);
  for (int trial = 0; trial < 4000; ++trial) {
    std::array x{random.vec(), random.vec(), random.vec(), random.vec()};
    if (trial % 10 == 1) x[3] = x[2];
    if (trial % 10 == 2) x[1] = x[2] = x[3];
    if (trial % 10 == 3) x[1] = x[0];
    std::array<Vec3Lanes, 4> lanes;
    for (int k = 0; k < 4; ++k) lanes[k] = {x[k].x, x[k].y, x[k].z};
    for (const auto& [found, expected] :
         {std::pair{point_triangle(lanes)[trial % 4], point_triangle(x[0], x[1], x[2], x[3])},
          std::pair{edge_edge(lanes)[trial % 4], edge_edge(x[0], x[1], x[2], x[3])}}) {
      Vec3 weighted;
      for (int k = 0; k < 4; ++k) weighted += found.weights[k] * x[k];
      ASSERT_LT(norm(found.separation - expected.separation), 1e-9) << trial;
      ASSERT_LT(norm(weighted - expected.separation), 1e-9) << trial;
      for (int k = 0; k < 4 && trial % 10 > 3; ++k)
        ASSERT_EQ(found.weights[k] == 0, expected.weights[k] == 0) << trial;
    }
  }
}

}  // namespace
}  // namespace weft
