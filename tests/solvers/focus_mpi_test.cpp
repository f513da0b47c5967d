#include <gtest/gtest.h>

#include "solvers/integrators/minimize.hpp"
#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// What a descent sees of a potential: the change of its value over a move, and its gradient.
std::pair<double, VertexField> probe(IncrementalPotential& potential, const Focus& focus,
                                     const VertexField& x, const VertexField& moved) {
  potential.narrow(focus);
  const double change = potential.value(moved) - potential.value(x);
  VertexField gradient = potential.linearize(x, 0, {}).gradient;
  potential.narrow({});
  return {change, gradient};
}

class Focused : public testing::TestWithParam<std::string> {};

TEST_P(Focused, ValuesAndForcesInFocusAreThoseOfTheWhole) {
  const auto simulation =
      simulate(Comm::world(), touching_scene,
               {"cloth.0.bending=" + GetParam(),
                "cloth.0.fabric={ preset = 'cotton', damping = 0.01, strain_limit = 1.04 }"});
  const Model& model = simulation->model();
  State& state = simulation->state();
  const VertexField start = state.x;
  IncrementalPotential potential(simulation->dynamics());
  simulation->response().begin_step(state, 0.01);
  potential.begin({state, 0.01, 100, {{1, start}}}, 1e4, start);
  jiggle(*simulation, 8e-5, 1);

  LinearSolver solver(model);
  VertexField move(model.vertex_count());
  EXPECT_TRUE(solver.solve(potential.linearize(state.x, 0, {}), move, 0.1));
  for (LocalIndex v = 0; v < model.vertex_count(); ++v)
    move[v] = {model.mesh.vertices[v].id == 0 ? 1.0 : 0.0, 0, 0};
  Focusing focusing(model);
  const Focus focus = focusing.around(move, 0.5, solver);
  EXPECT_FALSE(focus.is_whole);

  VertexField moved = state.x;
  std::array<double, 2> by_layer{};
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    if (focus.has(v)) moved[v].x += 2e-5 * Random(model.mesh.vertices[v].id).number();
    if (focus.has(v) && model.mesh.owns(v)) by_layer.at(model.mesh.vertices[v].object) += 1;
  }
  model.comm.sum_each(by_layer);
  EXPECT_GT(by_layer[1], 0) << "the focus spreads to the layer that it touches";

  const auto [whole_change, whole_gradient] = probe(potential, {}, state.x, moved);
  const auto [change, gradient] = probe(potential, focus, state.x, moved);
  EXPECT_NEAR(change / whole_change, 1, 1e-9);
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    EXPECT_TRUE(!focus.has(v) || gradient[v] == whole_gradient[v]) << v;
}

INSTANTIATE_TEST_SUITE_P(All, Focused, testing::Values("averaged", "hinge", "midedge"));

TEST(Foresight, LandsManyLayersInAFewIterations) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [0.2, 0.2], vertices = [9, 9] }
rotate = { axis = [1, 0.3, 0], degrees = 3 }
translate = [0, 0, 0.01]
velocity = [0, 0, -4]
repeat = { count = 4, translate = [0, 0, 0.004], rotate = { axis = [0, 0, 1], degrees = 5 } }
[[obstacle]]
plane = {})");
  const StepReport report = take_steps(*simulation, 1);
  EXPECT_EQ(report.dt, 0.01);
  EXPECT_LT(report.iterations, 20);
  EXPECT_LT(mean(positions(*simulation)).z, 0.003);
}

}  // namespace
}  // namespace weft
