#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "framework/geometry/shapes.hpp"
#include "objects/rigid/mass_points.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

constexpr double gravity_size = 9.81;

/// A box about the origin.
std::string box_file(const std::string& name, const Vec3& half) {
  std::string text;
  for (int k = 0; k < 8; ++k)
    text += fmt::format("v {} {} {}\n", k & 1 ? half.x : -half.x, k & 2 ? half.y : -half.y,
                        k & 4 ? half.z : -half.z);
  return scratch_file(name,
                      text + "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n");
}

const std::string hammock = R"(world.drag = 15
[[cloth]]
grid = { size = [0.3, 0.3], vertices = [8, 8] }
pin = [{ vertices = [0, 7, 56, 63] }]
[[obstacle]]
sphere = { center = [0.003, 0.002, 0.0505], radius = 0.05 }
mass = 0.2
)";

TEST(FreeBodies, MassPointsHaveTheInertiaOfTheSolid) {
  const Capsule capsule{{0.1, 0.2, 0.3}, {0.4, -0.1, 0.5}, 0.07};
  const MassSpread exact = spread_of(capsule),
                   meshed = spread_of(capsule_mesh(capsule.from, capsule.to, capsule.radius, 48));
  Mat3 of_points;
  for (const Vec3& point : mass_points(exact))
    of_points += 0.25 * outer(point - exact.centre, point - exact.centre);
  EXPECT_LT(norm(meshed.centre - exact.centre), 1e-9);
  for (int k = 0; k < 3; ++k) {
    EXPECT_LT(norm(meshed.covariance[k] - exact.covariance[k]), 3e-3 * norm(exact.covariance[k]));
    EXPECT_LT(norm(of_points[k] - exact.covariance[k]), 1e-15);
  }
}

TEST(FreeBodies, AHammockCarriesTheWeightOfABall) {
  const auto simulation = simulate(Comm::world(), hammock, {"time.step=0.04"});
  const StepReport report = take_steps(*simulation, 50);
  const Vec3 weight{0, 0, -0.2 * gravity_size};
  EXPECT_LT(norm(report.obstacle_wrenches[0].force - weight), 0.01 * norm(weight));
  EXPECT_LT(norm(report.obstacle_wrenches[0].torque - cross(report.centres.at(0), weight)), 1e-4);
  EXPECT_NEAR(report.pin_forces[0].z, (0.2 + 0.09 * 472.6 * 0.318e-3) * gravity_size,
              0.01 * norm(weight));
}

TEST(FreeBodies, ACollisionKeepsMomentum) {
  const auto simulation = simulate(Comm::world(), R"(world.gravity = [0, 0, 0]
[[cloth]]
grid = { size = [0.2, 0.2], vertices = [7, 7] }
[[obstacle]]
capsule = { from = [0, 0.01, 0.03], to = [0.05, 0.02, 0.05], radius = 0.02 }
mass = 0.01
velocity = [0.2, 0, -1])");
  const StepReport before = take_steps(*simulation, 1), after = take_steps(*simulation, 8);
  EXPECT_LT(norm(before.momentum - Vec3{0.002, 0, -0.01}), 1e-9);
  EXPECT_LT(norm(after.momentum - before.momentum), 1e-3 * norm(before.momentum));
  EXPECT_LT(mean(positions(*simulation)).z, -0.01);
}

TEST(FreeBodies, ABallRollsDownClothAtFiveSeventhsOfASlide) {
  const auto simulation = simulate(
      Comm::world(), fmt::format(R"(world.gravity = [{}, 0, {}]
collision.friction = 0.6
[[cloth]]
grid = {{ size = [0.3, 0.04], vertices = [16, 3] }}
translate = [0.13, 0, 0.00016]
[[obstacle]]
sphere = {{ center = [0, 0.003, 0.03032], radius = 0.03 }}
mass = 0.02
[[obstacle]]
plane = {{ point = [0, 0, 0], normal = [0, 0, 1] }})",
                                 gravity_size * std::sin(0.3), -gravity_size * std::cos(0.3)));
  std::array<double, 3> x{};
  for (double& sample : x) sample = take_steps(*simulation, 12).centres.at(0).x;
  EXPECT_NEAR((x[2] - 2 * x[1] + x[0]) / (0.12 * 0.12) / (5.0 / 7 * gravity_size * std::sin(0.3)),
              1, 0.02);
}

TEST(FreeBodies, AFastSpinIsKept) {
  const auto simulation =
      simulate(Comm::world(), fmt::format(R"(world.gravity = [0, 0, 0]
[[cloth]]
grid = {{ size = [0.01, 0.01], vertices = [2, 2] }}
translate = [1, 0, 0]
[[obstacle]]
mesh = '{}'
mass = 0.1)",
                                          box_file("top.obj", {0.04, 0.03, 0.01})));
  State& state = simulation->state();
  for (LocalIndex v = 0; v < std::ssize(state.x); ++v)
    state.v[v] = simulation->model().is_obstacle(v) ? cross({5, 0, 50}, state.x[v]) : Vec3{};
  const StepReport first = take_steps(*simulation, 1), last = take_steps(*simulation, 50);
  EXPECT_NEAR(last.angular_momentum.z / (50 * 0.1 * (0.04 * 0.04 + 0.03 * 0.03) / 3), 1, 1e-6);
  EXPECT_NEAR(last.energies.at("kinetic") / first.energies.at("kinetic"), 1, 0.01);
}

TEST(FreeBodies, APressThinsAStackByTheLawOfCompression) {
  const auto simulation =
      simulate(Comm::world(), fmt::format(R"(world.drag = 50
[[cloth]]
grid = {{ size = [0.05, 0.05], vertices = [5, 5] }}
translate = [0, 0, 0.00016]
repeat = {{ count = 5, translate = [0, 0, 0.00032] }}
[[obstacle]]
mesh = '{}'
translate = [0, 0, 0.0116]
mass = 0.5
force = [1, 0, -7.595]
free = ["z"]
[[obstacle]]
plane = {{ point = [0, 0, 0], normal = [0, 0, 1] }})",
                                          box_file("plate.obj", {0.04, 0.04, 0.01})));
  const StepReport report = take_steps(*simulation, 10);
  EXPECT_NEAR((report.centres.at(0).z - 0.01) / (5 * 0.318e-3 / std::cbrt(1 + 5000 / 2000.0)), 1,
              0.03);
  EXPECT_NEAR(report.centres.at(0).x, 0, 1e-12);
  EXPECT_NEAR(report.obstacle_wrenches[0].force.z, -12.5, 0.1);
  EXPECT_NEAR(report.obstacle_wrenches[1].force.z, 12.5, 0.1);
}

TEST(FreeBodies, ATumblingBoxKeepsItsShapeAndComesToRestOnAFace) {
  const auto simulation =
      simulate(Comm::world(), fmt::format(R"([[cloth]]
grid = {{ size = [0.01, 0.01], vertices = [2, 2] }}
translate = [1, 0, 0.001]
[[obstacle]]
mesh = '{}'
rotate = {{ axis = [1, 2, 0], degrees = 20 }}
translate = [0, 0, 0.04]
mass = 0.1
[[obstacle]]
plane = {{ point = [0, 0, 0], normal = [0, 0, 1] }})",
                                          box_file("brick.obj", {0.04, 0.03, 0.01})));
  EXPECT_NEAR(take_steps(*simulation, 40).centres.at(0).z, 0.01, 1e-4);
}

TEST(FreeBodies, AReproducibleRunHasTheSameBitsOnAnyRanks) {
  const auto alone = simulate(Comm::self(), hammock, {"parallel.reproducible=true"}),
             together = simulate(Comm::world(), hammock,
                                 {"parallel.reproducible=true", "parallel.rebalance_every=2"});
  EXPECT_EQ(take_steps(*alone, 5).centres.at(0), take_steps(*together, 5).centres.at(0));
  EXPECT_EQ(largest_distance(positions(*alone), positions(*together)), 0);
}

TEST(FreeBodies, WhatCannotBeFreeIsRefused) {
  const std::string open = scratch_file("open.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\n");
  for (const auto& [change, message] : std::vector<std::array<std::string, 2>>{
           {"integrator=vbd", "cannot move a free body"},
           {"collision.response=penalty", "cannot move a free body"},
           {"obstacle.0.motion.velocity=[1,0,0]", "forces move a free body"},
           {"obstacle.0.free=['w']", "free"},
           {"obstacle.0={ mesh = '" + open + "', mass = 1 }", "needs a closed mesh"}})
    EXPECT_THAT([&] { simulate(Comm::world(), hammock, {change}); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

TEST(Obstacles, LinesAndPointsCarryCloth) {
  const std::string wires = scratch_file(
      "wires.obj", "v -.03 -.1 0\nv -.03 .1 0\nl 1 2\nv .032 .021 0\nv .032 -.022 0\n");
  const auto simulation = simulate(Comm::world(), fmt::format(R"(world.drag = 20
[[cloth]]
grid = {{ size = [0.1, 0.1], vertices = [6, 6] }}
fabric = "denim"
translate = [0, 0, 0.003]
[[obstacle]]
mesh = '{}'
radius = 0.001)",
                                                              wires));
  const StepReport report = take_steps(*simulation, 30);
  EXPECT_NEAR(report.obstacle_force.z /
                  (0.01 * gravity_size * simulation->model().scene.cloths[0].fabric.area_density()),
              1, 0.03);
}

}  // namespace
}  // namespace weft
