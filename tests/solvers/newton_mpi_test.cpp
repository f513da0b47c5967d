#include <fmt/format.h>
#include <gtest/gtest.h>

#include "analysis/validate/jittered_strip.hpp"
#include "framework/model/stretch.hpp"
#include "io/meshes/write_obj.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const std::string patch = "[[cloth]]\ngrid = { size = [0.1, 0.1], vertices = [4, 4] }\n";

TEST(Newton, FallsAsImplicitEulerDoesWithDrag) {
  const auto simulation =
      simulate(Comm::world(), patch + "velocity = [1, 0, 0]",
               {"world.drag=2", "integrator.scheme=euler", "integrator.tolerance=1e-7"});
  take_steps(*simulation, 5);
  Vec3 x, v{1, 0, 0};
  for (int k = 0; k < 5; ++k) {
    v = (v + 0.01 * Vec3{0, 0, -9.81}) / 1.02;
    x += 0.01 * v;
  }
  EXPECT_LT(norm(mean(positions(*simulation)) - x), 1e-9);
}

TEST(Newton, ASwingingSheetKeepsItsAmplitudeWhileAnotherRestsOnTheFloor) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [0.1, 0.3], vertices = [2, 5] }
rotate = { axis = [1, 0, 0], degrees = 80 }
pin = [{ vertices = [8, 9] }]
[[obstacle]]
plane.point = [0, 0, -1]
)" + patch + "translate = [0, 0, -0.9998]");
  double widest = 0;
  for (int step = 0; step < 290; ++step) {
    const StepReport report = take_steps(*simulation, 1);
    EXPECT_TRUE(step < 5 || report.order == 2);
    const std::vector<Vec3> x = positions(*simulation);
    const Vec3 arm = x[8] - mean(std::span(x).first(10));
    if (step > 240) widest = std::max(widest, std::atan2(arm.y, arm.z));
  }
  EXPECT_NEAR(widest / radians(10), 1, 0.06);
}

TEST(Newton, ClothThatLandsDoesNotBounce) {
  for (const double height : {0.02, 0.023, 0.026}) {
    const auto simulation =
        simulate(Comm::world(),
                 patch + fmt::format("translate = [0, 0, {}]\n[[obstacle]]\nplane = {{}}", height));
    double lowest = HUGE_VAL;
    for (int step = 0; step < 14; ++step) {
      const StepReport report = take_steps(*simulation, 1);
      EXPECT_LE(report.residual.value_or(HUGE_VAL), 0.05);
      const double z = mean(positions(*simulation)).z;
      EXPECT_LT(z, lowest + 1e-5) << height;
      lowest = std::min(lowest, z);
    }
    EXPECT_LT(lowest, 0.16e-3);
  }
}

TEST(Newton, ASoftSheetAtItsStrainLimitStillSwingsFreely) {
  // Its load would stretch it a hundredfold, so the limit alone holds it, as a rod would be.
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [0.02, 0.2], vertices = [2, 9] }
fabric = { preset = "cotton", young = 100 }
rotate = { axis = [1, 0, 0], degrees = 45 }
pin = [{ vertices = [16, 17] }]
load = [{ vertices = [0, 1], force = [0, 0, -0.03] }])");
  take_steps(*simulation, 6);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_GT(x[0].y, x[16].y - 0.05);
  EXPECT_LT(nearest_to_strain_limit(simulation->model(), simulation->state().x).value().share(), 1);
}

TEST(Relaxed, BendsAnIrregularSheetAsMidedgeDoes) {
  const auto file = scratch_file("strip.obj", "");
  write_obj(file, jittered_strip({0.02, 0.004}, 0.001, 0.5));
  const auto drop_with = [&](const std::string& bending) {
    const auto simulation =
        simulate(Comm::world(),
                 fmt::format("[[cloth]]\nmesh = '{}'\npin = [{{ box = {{ min = [-1, -1, -1], max = "
                             "[0, 1, 1] }} }}]\n{}",
                             file.string(), bending),
                 {"time.step=0.04", "integrator.scheme=euler", "integrator.tolerance=1e-4"});
    take_steps(*simulation, 8);
    const std::vector<Vec3> x = positions(*simulation);
    return std::ranges::min(x, {}, &Vec3::z).z;
  };
  const double exact = drop_with("bending = 'midedge'");
  EXPECT_NEAR(drop_with("") / exact, 1, 2e-3);
  EXPECT_LT(drop_with("bending = 'averaged'") / exact, 0.98);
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

TEST(Newton, AHeavyObjectFarAwayChangesNothing) {
  const std::string scene = R"([[cloth]]
grid = { size = [0.2, 0.2], vertices = [9, 9] }
pin = [{ vertices = [0, 8] }]
[[obstacle]]
sphere = { center = [0.01, 0.03, -0.06], radius = 0.05 })";
  const auto alone = simulate(Comm::world(), scene);
  const auto beside = simulate(Comm::world(), scene + R"(
[[cloth]]
grid = { size = [5, 5], vertices = [6, 6] }
fabric = { density = 8000, thickness = 0.05, young = 1e8, poisson = 0.3 }
translate = [100, 0, 0]
pin = [{ vertices = [0, 5] }])");
  // In the next step it buckles, and may do so either way.
  take_steps(*alone, 8);
  take_steps(*beside, 8);
  const std::vector<Vec3> x = positions(*alone), with = positions(*beside);
  EXPECT_LT(largest_distance(x, std::span(with).first(x.size())), 1e-2 * 0.01);
}

TEST(Static, AColumnBucklesPastEulersLoadAndNotBefore) {
  const std::string column = R"(world.gravity = [0, 0, 0]
integrator = { scheme = "static", tolerance = 1e-5 }
[[cloth]]
grid = { size = [1.05, 0.1], vertices = [22, 3] }
fabric = { density = 1000, thickness = 0.01, young = 1.2e7, poisson = 0 }
pin = [{ box = { min = [-1, -1, -1], max = [-0.47, 1, 1] } }]
load = [{ box = { min = [0.52, -1, -1], max = [1, 1, 1] }, line_force = [0, 0, 0] }])";
  const double critical = std::numbers::pi * std::numbers::pi / 4;  // for D = 1 and L = 1
  // At 1.152 times that load, the elastica's tip is 0.593 to the side.
  for (const auto& [factor, sway] : {std::pair{0.95, 0.0}, {1.152, 0.593}}) {
    const auto simulation = simulate(
        Comm::world(), column, {fmt::format("cloth.0.load.0.line_force.0={}", -factor * critical)});
    const StepReport report = take_steps(*simulation, 1);
    EXPECT_NEAR(std::abs(positions(*simulation)[43].z), sway, 0.01);
    EXPECT_NEAR(report.pin_forces[0].x, 0.1 * factor * critical, 1e-4);
  }
}

TEST(Static, ASheetSettlesOnABallThatCarriesItsWeight) {
  const auto simulation =
      simulate(Comm::world(), R"(integrator = { scheme = "static", tolerance = 1e-4 }
[[cloth]]
grid = { size = [0.1, 0.1], vertices = [7, 7] }
fabric = "denim"
[[obstacle]]
sphere = { center = [0, 0, -0.1008], radius = 0.1 })");
  const StepReport report = take_steps(*simulation, 2);
  EXPECT_NEAR(report.obstacle_force.z / (0.01 * 550 * 0.75e-3 * 9.81), 1, 0.01);
  EXPECT_LT(positions(*simulation)[0].z, -0.005);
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
