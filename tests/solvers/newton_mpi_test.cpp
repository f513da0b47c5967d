#include <gtest/gtest.h>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const std::string patch = "[[cloth]]\ngrid = { size = [0.1, 0.1], vertices = [4, 4] }\n";

TEST(Newton, FallsAsImplicitEulerDoesWithDrag) {
  const auto simulation = simulate(Comm::world(), patch + "velocity = [1, 0, 0]",
                                   {"world.drag=2", "integrator.tolerance=1e-7"});
  take_steps(*simulation, 5);
  Vec3 x, v{1, 0, 0};
  for (int k = 0; k < 5; ++k) {
    v = (v + 0.01 * Vec3{0, 0, -9.81}) / 1.02;
    x += 0.01 * v;
  }
  EXPECT_LT(norm(mean(positions(*simulation)) - x), 1e-9);
}

TEST(Newton, PinsLandExactlyOnTheirMotion) {
  const auto simulation = simulate(Comm::world(), patch + R"(translate = [0, 0, 1]
[[cloth.pin]]
vertices = [0]
motion = { velocity = [0, 0, 1], start = 0.01, stop = 0.04, spin = { axis = [0, 0, 1], center = [-0.05, -0.06, 0], degrees_per_second = 3000 } }
[[cloth.pin]]
vertices = [15]
motion.keys = [{ time = 0.02, translate = [-0.01, 0, 0] }, { time = 0.08, translate = [-0.01, 0, 0.06] }])");
  take_steps(*simulation, 5);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_LT(norm(x[0] - Vec3{-0.06, -0.06, 1.03}), 1e-14);
  EXPECT_LT(norm(x[15] - Vec3{0.04, 0.05, 1.03}), 1e-14);
}

TEST(Newton, APinDraggedThroughAnObstacleStopsTheRunAndNamesBoth) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
name = "flag"
grid = { size = [0.1, 0.1], vertices = [2, 2] }
pin = [{ vertices = [0], motion.velocity = [0, 0, -1] }]
[[obstacle]]
name = "table"
plane.point = [0, 0, -0.015])");
  std::string message;
  try {
    take_steps(*simulation, 3);
  } catch (const CollectiveError& error) {
    message = error.what();
  }
  EXPECT_NE(message.find("vertex 0 of 'flag' (pinned) and 'table'"), std::string::npos) << message;
}

}  // namespace
}  // namespace weft
