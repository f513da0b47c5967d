#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

std::unique_ptr<Simulation> weightless(const std::string& objects, const Words& settings = {}) {
  return simulate(
      Comm::world(),
      "integrator = 'explicit'\nworld.gravity = [0, 0, 0]\ncollision.response = 'kinematic'\n"
      "collision.distance = 1e-3\n" +
          objects,
      settings);
}

/// Steps of the response alone, with no elasticity.
void respond(Simulation& simulation, double dt, int count = 1) {
  State& state = simulation.state();
  for (int k = 0; k < count; ++k, state.time += dt) {
    const VertexField before = state.x;
    simulation.response().begin_step(state, dt);
    simulation.response().correct_velocities(state, dt);
    for (std::size_t v = 0; v < before.size(); ++v) state.x[v] += dt * state.v[v];
    simulation.response().correct_positions(state, before, dt);
  }
}

template <class Change>
void change_vertices(Simulation& simulation, Change change) {
  for (LocalIndex v = 0; v < simulation.model().first_obstacle_vertex(); ++v)
    change(simulation.model().mesh.vertices[v], simulation.state().x[v]);
}

const char* const two_sheets = R"([[cloth]]
grid = { size = [0.12, 0.12], vertices = [11, 11] }
pin = [{ box = { min = [-1, -1, -1], max = [1, 1, 1] } }]
[[cloth]]
grid = { size = [0.08, 0.08], vertices = [10, 10] }
rotate = { axis = [0, 0, 1], degrees = 10 }
translate = [0, 0, 0.001])";

void set_upper_height(Simulation& simulation, double z) {
  change_vertices(simulation,
                  [&](const Vertex& vertex, Vec3& x) { x.z = vertex.object == 1 ? z : 0; });
}

Box upper_extent(Simulation& simulation) {
  Box box;
  const std::vector<Vec3> x = positions(simulation);
  for (const Vec3& p : std::span(x).last(100)) box.add(p);
  return box;
}

TEST(Kinematic, UnequalPatchesKeepTheirMomentum) {
  const auto simulation = weightless(R"([[cloth]]
grid = { size = [0.1, 0.1], vertices = [5, 5] }
fabric = { gsm = 100 }
[[cloth]]
grid = { size = [0.08, 0.08], vertices = [4, 4] }
fabric = { gsm = 400 }
rotate = { axis = [1, 2, 19], degrees = 20 }
translate = [0.013, 0.004, 0.005]
velocity = [0.3, 0, -1])");
  const StepReport report = take_steps(*simulation, 2);
  EXPECT_LT(norm(report.momentum - 0.4 * 0.08 * 0.08 * Vec3{0.3, 0, -1}),
            1e-12 * norm(report.momentum));
  EXPECT_GT(report.contact_sweeps, 0);
  EXPECT_LT(mean(std::span<const Vec3>(positions(*simulation)).first(25)).z, -0.005);
  EXPECT_FALSE(simulation->check_start().has_value());
}

TEST(Kinematic, OneContactReboundsUnlessItIsSlow) {
  const auto spike = scratch_file("spike.obj", "v .01 .02 .001\nv 0 0 1\nv .1 0 1\nf 1 2 3\n");
  for (const auto& [approach, parting] : {std::pair{0.5, 0.05}, {0.04, 0.0}}) {
    const auto simulation = weightless(
        fmt::format(
            "[[cloth]]\nmesh = '{}'\nvelocity = [0, 0, {}]\n[[cloth]]\nmesh = '{}'", spike.string(),
            -approach,
            scratch_file("plate.obj", "v -.1 -.1 0\nv .1 -.1 0\nv 0 .1 0\nf 1 2 3\n").string()),
        {"collision.friction=0", "collision.response.yield_pressure=0"});
    respond(*simulation, 1e-4);
    const std::vector<Vec3> v = by_id(simulation->model(), simulation->state().v);
    EXPECT_NEAR((v[0] - 0.15 * v[3] - 0.25 * v[4] - 0.6 * v[5]).z, parting, 1e-12);
  }
}

TEST(Kinematic, LayersHoldBelowYieldAndCreepAboveItToTheirLeastThickness) {
  const auto heights_under = [](int pressure, int steps, const std::string& viscosity) {
    std::string layers = "[[obstacle]]\nplane = {}\n";
    for (int k = 1; k <= 3; ++k)
      layers += fmt::format(
          "[[cloth]]\ngrid = {{ size = [0.1, 0.1], vertices = [3, 3] }}\nfabric = {{ preset = "
          "'wool', damping = 1e-4 }}\ntranslate = [0, 0, {}e-3]\n",
          k);
    const auto simulation =
        weightless(layers + fmt::format("load = [{{ pressure = {} }}]", -pressure),
                   {"collision.response.viscosity=" + viscosity});
    take_steps(*simulation, steps);
    const std::vector<Vec3> x = positions(*simulation);
    return std::array{mean(std::span(x).first(9)).z, mean(std::span(x).subspan(9, 9)).z,
                      mean(std::span(x).last(9)).z};
  };
  for (const auto& [heights, gap] : {std::pair{heights_under(100, 5, "1e6"), 1e-3},
                                     {heights_under(1200, 10, "1e6"), 0.9e-3},
                                     {heights_under(1200, 10, "1e5"), 0.4e-3}}) {
    for (int k = 0; k < 3; ++k)
      EXPECT_NEAR(heights[k] - (k > 0 ? heights[k - 1] : 0), gap, 3e-6) << k;
  }
}

TEST(Kinematic, TheSweepsConvergeInAStackUnderAHeavyLoad) {
  const auto simulation = simulate(Comm::world(), R"(integrator = "semi-implicit"
    collision.response = "kinematic"
    obstacle = [{ plane = {} }]
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [4, 4] }
    translate = [0, 0, 0.00016]
    repeat = { count = 4, translate = [0, 0, 0.00032], rotate = { axis = [0, 0, 1], degrees = 3 } }
    [[cloth]]
    grid = { size = [0.06, 0.06], vertices = [3, 3] }
    translate = [0, 0, 0.00144]
    load = [{ pressure = -1000, ramp = 0.02 }])",
                                   {"time.step=0.002"});
  for (int step = 0; step < 15; ++step) {
    const StepReport report = take_steps(*simulation, 1);
    EXPECT_LE(report.contact_residual, 1e-3) << step;
    EXPECT_GT(report.smallest_gap, 0) << step;
  }
  EXPECT_NEAR(take_steps(*simulation, 1).obstacle_force.z, 3.664, 0.02);
}

TEST(Kinematic, ARestingStackTakesTheStepsOfOneSheet) {
  std::vector<int> counts;
  for (const std::string count : {"1", "4"}) {
    const auto simulation =
        weightless(R"([[obstacle]]
plane = {}
[[cloth]]
grid = { size = [0.1, 0.1], vertices = [4, 4] }
translate = [0, 0, 0.001]
repeat = { count = 1, translate = [0.001, 0.002, 0.001] })",
                   {"world.gravity=[0,0,-9.81]", "cloth.0.repeat.count=" + count});
    counts.push_back(take_steps(*simulation, 3).iterations);
    EXPECT_FALSE(simulation->check_start().has_value());
  }
  EXPECT_EQ(counts[0], counts[1]);
}

TEST(Kinematic, TheVoteBringsBackAFifthOfASheetThatHasNoHistory) {
  const auto simulation = weightless(two_sheets);
  change_vertices(*simulation, [](const Vertex& vertex, Vec3& x) {
    if (vertex.object == 1 && Random(vertex.id).number() > 0.6) x.z = -5e-4;
  });
  EXPECT_LT(upper_extent(*simulation).low.z, 0);
  respond(*simulation, 1e-3, 10);
  EXPECT_GT(upper_extent(*simulation).low.z, 0.99e-3);
  EXPECT_EQ(norm(mean(by_id(simulation->model(), simulation->state().v))), 0);
}

TEST(Kinematic, ALostContactKeepsItsSidesForFiveFramesAndThroughANewPartition) {
  for (const int frames : {4, 6}) {
    const auto simulation = weightless(two_sheets);
    respond(*simulation, 0.04);
    set_upper_height(*simulation, 0.1);
    respond(*simulation, 0.04, frames);
    simulation->rebalance();
    set_upper_height(*simulation, -5e-4);
    respond(*simulation, 0.04, 8);
    const Box extent = upper_extent(*simulation);
    EXPECT_NEAR(frames < 5 ? extent.low.z : -extent.high.z, 1e-3, 2e-5) << frames;
  }
}

TEST(Kinematic, ClothLeavesAClosedObstacleUnlessThatIsHollow) {
  const auto pyramid =
      scratch_file("pyramid.obj",
                   "v -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 0 0 -1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
  for (const bool is_solid : {true, false}) {
    const auto simulation =
        weightless(fmt::format("[[obstacle]]\nmesh = '{}'\n[[cloth]]\ngrid = {{ size = [0.1, 0.1], "
                               "vertices = [3, 3] }}\ntranslate = [0, 0, -5e-4]",
                               pyramid.string()),
                   {fmt::format("collision.response.solid_obstacles={}", is_solid)});
    respond(*simulation, 1e-3, 6);
    EXPECT_NEAR(mean(positions(*simulation)).z, is_solid ? 1e-3 : -1e-3, 1e-5);
  }
}

}  // namespace
}  // namespace weft
