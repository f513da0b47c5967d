#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// Two sheets of 7 by 7 vertices, 1.2 reaches apart.
const char* const near_sheets = R"(collision.distance = 1e-3
[[cloth]]
grid = { size = [0.12, 0.12], vertices = [7, 7] }
repeat = { count = 2, translate = [0.003, 0.005, 0.0012] })";

/// Takes both sheets sideways, and the middle of the lower one up by a height.
VertexField move_with_bump(const Model& model, double height, double sideways) {
  VertexField move(model.vertex_count());
  for (LocalIndex v = 0; v < model.vertex_count(); ++v)
    move[v] = {sideways, 0, model.mesh.vertices[v].id == 24 ? height : 0};
  return move;
}

TEST(LocalRepair, AGrazeIsSteeredRoundAndTheRestGoesAllTheWay) {
  const auto simulation = simulate(Comm::world(), near_sheets);
  Response& response = simulation->response();
  const VertexField& x = simulation->state().x;
  VertexField move = move_with_bump(simulation->model(), 0.003, 0.05);
  EXPECT_LT(response.bound(x, move).fraction, 0.4);
  EXPECT_EQ(response.deflect(x, move), 1);
  EXPECT_EQ(response.bound(x, move).fraction, 1);
  EXPECT_EQ(by_id(simulation->model(), move)[0], (Vec3{0.05, 0, 0}));
}

TEST(LocalRepair, ACornerThatMeetsAnotherHeadOnIsNotPushedSideways) {
  const auto simulation =
      simulate(Comm::world(), near_sheets, {"cloth.0.repeat.translate=[0, 0, 0.0012]"});
  Response& response = simulation->response();
  const Model& model = simulation->model();
  const VertexField& x = simulation->state().x;
  VertexField move(model.vertex_count());
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    if (model.mesh.vertices[v].id == 0) move[v] = {-1e-4, 0, 0.0018};
  }
  const double plain = response.bound(x, move).fraction;
  EXPECT_GT(response.deflect(x, move), plain);
  const auto moves = by_id(model, move);
  // Vertex 49 is the upper sheet's corner.
  EXPECT_NEAR(moves[0].x - moves[49].x, -1e-4, 1e-5);
}

TEST(LocalRepair, AnImpactIsNotRepaired) {
  const auto simulation = simulate(Comm::world(), near_sheets);
  Response& response = simulation->response();
  const VertexField& x = simulation->state().x;
  VertexField move = move_with_bump(simulation->model(), 0.05, 0.05);
  const VertexField given = move;
  EXPECT_LT(response.bound(x, move).fraction, 0.2);
  EXPECT_EQ(response.deflect(x, move), 0);
  EXPECT_EQ(move, given);
}

TEST(LocalRepair, ReliefTakesAwayTheEnergyOfAnUnforeseenContact) {
  const auto simulation = simulate(Comm::world(), near_sheets);
  Response& response = simulation->response();
  VertexField x = simulation->state().x, move = move_with_bump(simulation->model(), 0.001, 0);
  const auto energy_after_move = [&] {
    std::ranges::transform(x, move, x.begin(), std::plus());
    return Comm::world().sum(response.energies().front()->value(x));
  };
  const double pressed = energy_after_move();
  ASSERT_TRUE(response.relieve(x, move));
  EXPECT_LT(energy_after_move(), 1e-3 * pressed);
}

}  // namespace
}  // namespace weft
