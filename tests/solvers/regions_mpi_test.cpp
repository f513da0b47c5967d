#include <gtest/gtest.h>

#include <numeric>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const std::string ribbon =
    "integrator.tolerance = 1e-5\n[[cloth]]\ngrid = { size = [0.2, 0.05], vertices = [9, 3] }\n";
const std::string far_half = "box = { min = [0, -1, -1], max = [1, 1, 1] }";

Vec3 centre_of(Simulation& simulation) { return positions(simulation)[13]; }

TEST(Shrink, ASheetEndsAtItsFactors) {
  const auto simulation = simulate(
      Comm::world(), ribbon + "shrink = { warp = 0.8, weft = 0.9, start = 0.02, stop = 0.12 }",
      {"world.gravity=[0,0,0]", "world.drag=10"});
  for (const auto& [steps, share] : {std::pair{7, 0.5}, {10, 1}}) {
    take_steps(*simulation, steps);
    const std::vector<Vec3> x = positions(*simulation);
    EXPECT_NEAR(norm(x[17] - x[9]) / (0.2 * (1 - 0.2 * share)), 1, 0.005);
    EXPECT_NEAR(norm(x[22] - x[4]) / (0.05 * (1 - 0.1 * share)), 1, 0.005);
  }
}

TEST(Regions, HaveTheirOwnShrinkage) {
  const auto simulation =
      simulate(Comm::world(), ribbon + "region = [{ " + far_half + ", shrink.warp = 0.5 }]",
               {"world.gravity=[0,0,0]", "world.drag=10"});
  take_steps(*simulation, 15);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_NEAR(norm(x[13] - x[9]), 0.1, 5e-4);
  EXPECT_NEAR(norm(x[17] - x[13]), 0.05, 5e-4);
}

TEST(Regions, HaveTheirOwnFabric) {
  const auto simulation =
      simulate(Comm::world(),
               ribbon + "region = [{ " + far_half +
                   R"(, fabric = { gsm = 300, thickness = 1e-3, young = 2.5e5, poisson = 0 } }]
fabric = { gsm = 100, thickness = 1e-3, young = 1e6, poisson = 0 }
pin = [{ vertices = [0, 9, 18] }]
load = [{ vertices = [8, 17, 26], line_force = [10, 0, 0] }])",
               {"world.gravity=[0,0,0]", "integrator.scheme=static"});
  take_steps(*simulation, 1);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_NEAR(x[13].x - x[9].x, 0.101, 1e-6);
  EXPECT_NEAR(x[17].x - x[13].x, 0.104, 1e-6);
  const Model& model = simulation->model();
  EXPECT_NEAR(model.comm.sum(std::accumulate(model.mass.begin(),
                                             model.mass.begin() + model.owned_vertex_count(), 0.0)),
              0.005 * 0.4, 1e-12);
}

const std::string on_floor =
    "translate = [0, 0, 0.00016]\n[[obstacle]]\nplane = { point = [0, 0, 0], normal = [0, 0, 1] "
    "}\nfriction = 1\n";

TEST(Regions, HaveTheirOwnFriction) {
  // The region's vertices bear 9/16 of the weight, with the coefficient 0.4, and the others have
  // 0.2.
  const auto simulation = simulate(
      Comm::world(),
      ribbon + "friction = 0.04\nregion = [{ " + far_half + ", friction = 0.16 }]\n" + on_floor,
      {"world.gravity=[6,0,-10]"});
  const Vec3 force = take_steps(*simulation, 10).obstacle_force;
  EXPECT_NEAR(-force.x / force.z, (9 * 0.4 + 7 * 0.2) / 16, 0.002);
}

TEST(Regions, ThatDoNotCollideHangThroughTheFloor) {
  const auto simulation = simulate(
      Comm::world(),
      ribbon + "region = [{ box = { min = [0.04, -1, -1], max = [1, 1, 1] }, collide = false }]\n" +
          on_floor);
  take_steps(*simulation, 15);
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_GT(x[9].z, 0);
  EXPECT_LT(x[17].z, -0.02);
}

TEST(Pins, ClothThatIsReleasedFallsFreelyWithThePinsVelocity) {
  const auto simulation =
      simulate(Comm::world(),
               ribbon + "pin = [{ ball.radius = 1, motion.velocity = [1, 0, 0], until = 0.05 }]");
  take_steps(*simulation, 5);
  EXPECT_LT(norm(centre_of(*simulation) - Vec3{0.05, 0, 0}), 1e-12);
  const StepReport report = take_steps(*simulation, 30);
  EXPECT_LT(norm(report.momentum / (0.01 * 472.6 * 0.318e-3) - Vec3{1, 0, -9.81 * 0.3}), 1e-4);
  EXPECT_LT(norm(centre_of(*simulation) - Vec3{0.35, 0, -9.81 * 0.3 * 0.3 / 2}), 1e-3);
  EXPECT_EQ(report.pin_forces[0], Vec3{});
}

TEST(Pins, TakeHoldWhereTheClothThenIs) {
  const auto simulation =
      simulate(Comm::world(),
               ribbon + "pin = [{ vertices = [13], motion.velocity = [0, 1, 0], from = 0.1 }]",
               {"parallel.rebalance_every=4"});
  take_steps(*simulation, 10);
  const Vec3 caught = centre_of(*simulation);
  take_steps(*simulation, 5);
  EXPECT_LT(caught.z, -0.04);
  EXPECT_LT(norm(centre_of(*simulation) - caught - Vec3{0, 0.05, 0}), 1e-12);
}

TEST(Pins, SoftOnesGiveByTheirLoadOverTheirStiffness) {
  const auto simulation =
      simulate(Comm::world(), ribbon + "pin = [{ ball.radius = 1, stiffness = 0.5 }]",
               {"world.drag=100", "time.step=0.04"});
  const double weight = 0.01 * 472.6 * 0.318e-3 * 9.81;
  EXPECT_NEAR(take_steps(*simulation, 10).pin_forces[0].z / weight, 1, 1e-3);
  EXPECT_NEAR(mean(positions(*simulation)).z / (-weight / (27 * 0.5)), 1, 1e-3);
}

TEST(Loads, GiveTheImpulseOfTheirPeriod) {
  const auto simulation = simulate(
      Comm::world(), ribbon + "load = [{ force = [1e-4, 0, 0], from = 0.03, until = 0.08 }]",
      {"world.gravity=[0,0,0]"});
  EXPECT_NEAR(take_steps(*simulation, 3).momentum.x, 0, 1e-15);
  EXPECT_NEAR(take_steps(*simulation, 10).momentum.x / (27e-4 * 0.05), 1, 1e-3);
}

}  // namespace
}  // namespace weft
