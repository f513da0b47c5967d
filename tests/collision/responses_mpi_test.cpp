#include <gtest/gtest.h>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

class NewResponse : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<Simulation> start(const std::string& scene, Words settings = {}) {
    settings.push_back("collision.response=" + GetParam());
    return simulate(Comm::world(), scene, settings);
  }
};

TEST_P(NewResponse, SlidesAndSticksByCoulombsLaw) {
  const std::string slope = R"(collision.friction = 0.5
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [4, 4] }
    translate = [0, 0, 0.000159]
    [[obstacle]]
    plane = {})";
  constexpr double mass = 0.01 * 472.6 * 0.318e-3;
  const auto sliding = start(slope, {"world.gravity=[6, 0, -8]"});
  const double before = take_steps(*sliding, 8).momentum.x;
  EXPECT_NEAR((take_steps(*sliding, 8).momentum.x - before) / mass / 0.08, 6 - 0.5 * 8, 0.06);
  EXPECT_NEAR(take_steps(*start(slope, {"world.gravity=[3.5, 0, -8]"}), 16).momentum.x / mass, 0,
              1e-3);
}

TEST_P(NewResponse, StopsAFastSheetOnAThinOne) {
  const auto simulation = start(R"([[cloth]]
    grid = { size = [0.05, 0.05], vertices = [3, 3] }
    translate = [0.003, 0.001, 0.02]
    velocity = [0, 0, -20]
    [[cloth]]
    grid = { size = [0.2, 0.2], vertices = [4, 4] }
    pin = [{ box = { min = [-1, -1, -1], max = [1, 1, 1] } }])");
  for (int step = 0; step < 3; ++step) {
    take_steps(*simulation, 1);
    EXPECT_FALSE(simulation->find_fault());
    const std::vector<Vec3> x = positions(*simulation);
    EXPECT_GT(std::ranges::min(std::span(x).first(9), {}, &Vec3::z).z, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Responses, NewResponse,
                         testing::Values("cubic-barrier", "augmented-lagrangian",
                                         "offset-geometric"));

TEST(OffsetGeometric, PushesAVertexOnceAndStraightUpWhereverItIsOverAFlatMesh) {
  const std::string scene =
      R"(collision = { response = "offset-geometric", distance = 0.004, friction = 0 }
    [[cloth]]
    grid = { size = [0.002, 0.002], vertices = [2, 2] }
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [5, 5] }
    translate = [0, 0, -0.0035]
    pin = [{ box = { min = [-1, -1, -1], max = [1, 1, 1] } }])";
  std::vector<double> pushes;
  // Over the middle of a triangle, and then beside an edge, but out of reach of any corner.
  for (const char* place : {"[0.017, 0.007, 0]", "[0.012, 0.0012, 0]"}) {
    const auto simulation =
        simulate(Comm::world(), scene, {std::string("cloth.0.translate=") + place});
    const Vec3 force =
        by_id(simulation->model(), simulation->response().forces(simulation->state()))[0];
    EXPECT_LT(std::hypot(force.x, force.y), 1e-12 * force.z);
    pushes.push_back(force.z);
  }
  EXPECT_NEAR(pushes[0], pushes[1], 1e-9 * pushes[0]);
}

TEST(AugmentedLagrangian, HoldsTheIntegratorNearTheSafeState) {
  const auto simulation = simulate(Comm::world(), R"(
    collision.response = "augmented-lagrangian"
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [11, 11] })");
  const State& state = simulation->state();
  const auto share_of = [&](double length) {
    return simulation->response()
        .bound(state.x, VertexField(state.x.size(), Vec3{0, 0, length}))
        .fraction;
  };
  simulation->response().begin_step(state, 0.01);
  EXPECT_EQ(share_of(0.05), 1);
  EXPECT_EQ(share_of(0.09), 1);
  EXPECT_NEAR(share_of(100), 0.1 / 100, 1e-12);
}

TEST(OffsetGeometric, ConfinesAVertexThatHasNothingInRange) {
  const auto simulation = simulate(Comm::world(), R"(
    collision = { response = "offset-geometric", distance = 0.002 }
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [5, 5] })");
  const VertexField& x = simulation->state().x;
  VertexField move(x.size(), Vec3{0, 0, 1});
  EXPECT_TRUE(simulation->response().confine(x, move));
  for (const Vec3& each : move) EXPECT_NEAR(each.z, 0.45 * 0.002, 1e-12);
}

TEST(OffsetGeometric, ConfinesOnlyTheMovesThatCloseAGap) {
  const auto simulation = simulate(Comm::world(), R"(
    collision = { response = "offset-geometric", distance = 0.002 }
    obstacle = [{ plane = {} }]
    [[cloth]]
    grid = { size = [0.1, 0.1], vertices = [5, 5] }
    translate = [0, 0, 1e-5])");
  const VertexField& x = simulation->state().x;
  for (const auto& [wanted, allowed] : {std::pair{5e-4, 5e-4}, {-5e-4, -0.45e-5}}) {
    VertexField move(x.size());
    std::fill_n(move.begin(), simulation->model().first_obstacle_vertex(), Vec3{0, 0, wanted});
    simulation->response().confine(x, move);
    for (const Vec3& each : by_id(simulation->model(), move)) EXPECT_NEAR(each.z, allowed, 1e-12);
  }
}

}  // namespace
}  // namespace weft
