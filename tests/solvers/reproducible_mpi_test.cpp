#include <gtest/gtest.h>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

void expect_same_bits(const std::string& scene, std::vector<std::string> settings, int steps) {
  settings.insert(settings.end(), {"parallel.reproducible=true", "parallel.rebalance_every=2"});
  const auto serial = simulate(Comm::self(), scene, settings),
             parallel = simulate(Comm::world(), scene, settings);
  const std::vector<Vec3> start = positions(*serial);
  const StepReport one = take_steps(*serial, steps), many = take_steps(*parallel, steps);
  EXPECT_GT(largest_distance(positions(*serial), start), 1e-4);
  EXPECT_EQ(largest_distance(positions(*serial), positions(*parallel)), 0);
  EXPECT_EQ(std::tie(one.iterations, one.solver_iterations, one.contacts),
            std::tie(many.iterations, many.solver_iterations, many.contacts));
  EXPECT_EQ(one.energies, many.energies);
  EXPECT_EQ(one.pin_forces, many.pin_forces);
  EXPECT_EQ(parallel->rebalance_count() > 0, Comm::world().size() > 1);
}

TEST(Reproducible, WithEveryMaterialAndEffect) {
  for (const std::string bending : {"averaged", "hinge", "midedge", "relaxed"}) {
    expect_same_bits(
        touching_scene,
        {"cloth.0.bending=" + bending, "cloth.0.grid.vertices=[7,6]", "integrator.scheme=bdf2",
         "world.wind=[1,0,2]", "cloth.0.fabric={preset='cotton',young_weft=4e5,bending_length=0.1}",
         "cloth.0.fabric.damping=1e-3", "cloth.0.fabric.yield_curvature=0.1",
         "cloth.0.pin=[{vertices=[0,7],motion={velocity=[-0.01,0,0]}}]",
         "cloth.0.load=[{pressure=1},{vertices=[41],force=[0.01,0,0]}]"},
        3);
  }
}

TEST(Reproducible, WhenIterationsNarrowAndMovesAreSteered) {
  expect_same_bits(R"([[cloth]]
    grid = { size = [0.5, 0.5], vertices = [23, 23] }
    translate = [0, 0, 0.105]
    velocity = [0, 0, -1]
    repeat = { count = 2, translate = [0, 0, 0.004], rotate = { axis = [0, 0, 1], degrees = 25 } }
    [[obstacle]]
    sphere = { center = [0.1, 0.05, 0.05], radius = 0.05 })",
                   {}, 3);
}

TEST(Reproducible, WithEveryPreconditioner) {
  for (const std::string name : {"jacobi", "multilevel"})
    expect_same_bits(touching_scene,
                     {"integrator.preconditioner=" + name, "cloth.0.bending=midedge"}, 3);
}

TEST(Reproducible, WhenRanksOwnNothing) {
  expect_same_bits(R"([[cloth]]
    grid = { size = [0.1, 0.1], vertices = [2, 2] }
    rotate = { axis = [1, 2, 0], degrees = 3 }
    translate = [0, 0, 0.006]
    [[obstacle]]
    plane = {})",
                   {}, 6);
}

TEST(Reproducible, LandsWhereTheUsualSolverDoes) {
  const auto usual = simulate(Comm::self(), touching_scene, {"integrator.tolerance=1e-6"});
  const auto exact = simulate(Comm::world(), touching_scene,
                              {"integrator.tolerance=1e-6", "parallel.reproducible=true"});
  take_steps(*usual, 1);
  take_steps(*exact, 1);
  EXPECT_LT(largest_distance(positions(*usual), positions(*exact)), 1e-6);
}

}  // namespace
}  // namespace weft
