#include <gtest/gtest.h>

#include "framework/core/registry.hpp"
#include "solvers/integrators/damper.hpp"
#include "solvers/integrators/minimize.hpp"
#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// What a descent sees of a potential: the change of its value over a move, and its gradient.
std::pair<double, VertexField> probe(IncrementalPotential& potential, const ActiveSet& active,
                                     const VertexField& x, const VertexField& moved) {
  potential.narrow(active);
  const double change = potential.value(moved) - potential.value(x);
  VertexField gradient = potential.linearize(x, 0, {}).gradient;
  potential.narrow({});
  return {change, gradient};
}

class OnAnActiveSet : public testing::TestWithParam<std::string> {};

TEST_P(OnAnActiveSet, ValuesAndForcesOfActiveVerticesAreThoseOfTheWhole) {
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

  NewtonSystem solver(model, make_plugin<LinearSolver>("auto"),
                      make_plugin<Preconditioner>("ssor"));
  VertexField move(model.vertex_count());
  EXPECT_TRUE(solver.solve(potential.linearize(state.x, 0, {}), {}, move, 0.1));
  for (LocalIndex v = 0; v < model.vertex_count(); ++v)
    move[v] = {model.mesh.vertices[v].id == 0 ? 1.0 : 0.0, 0, 0};
  ActiveSetFinder finder(model);
  const std::vector<double> residuals(model.owned_count());
  const ActiveSet active =
      finder.around({}, move, 0.5, residuals, 1, solver, 1).value_or(ActiveSet{});
  EXPECT_FALSE(active.is_whole);
  EXPECT_FALSE(finder.around(active, move, 0.5, residuals, 1, solver, 1)) << "the same set is kept";

  VertexField moved = state.x;
  std::array<double, 2> by_layer{};
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    if (active.has(v)) moved[v].x += 2e-5 * Random(model.mesh.vertices[v].id).number();
    if (active.has(v) && model.mesh.owns(v)) by_layer.at(model.mesh.vertices[v].object) += 1;
  }
  model.comm.sum_each(by_layer);
  EXPECT_GT(by_layer[1], 0) << "the active spreads to the layer that it touches";

  const auto [whole_change, whole_gradient] = probe(potential, {}, state.x, moved);
  const auto [change, gradient] = probe(potential, active, state.x, moved);
  EXPECT_NEAR(change / whole_change, 1, 1e-9);
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    EXPECT_TRUE(!active.has(v) || gradient[v] == whole_gradient[v]) << v;
}

INSTANTIATE_TEST_SUITE_P(All, OnAnActiveSet,
                         testing::Values("averaged", "hinge", "midedge", "relaxed"));

TEST(ActiveSetFinder, TheMarginWidensWithEachRoundUpToALimit) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [1, 1], vertices = [81, 81] })");
  const Model& model = simulation->model();
  const VertexField& x = simulation->state().x;
  IncrementalPotential potential(simulation->dynamics());
  simulation->response().begin_step(simulation->state(), 0.01);
  potential.begin({simulation->state(), 0.01, 100, {{1, x}}}, 1e4, x);
  NewtonSystem solver(model, make_plugin<LinearSolver>("auto"),
                      make_plugin<Preconditioner>("ssor"));
  solver.look_at(potential.linearize(x, 0, {}), x);
  VertexField move(model.vertex_count());
  for (LocalIndex v = 0; v < model.vertex_count(); ++v)
    move[v].z = model.mesh.vertices[v].id == 40 * 81 + 40 ? 1 : 0;
  const std::vector<double> residuals(model.owned_count());
  ActiveSetFinder finder(model);
  const auto size_in = [&](int round) {
    int size = 0;
    finder.around({}, move, 0.5, residuals, 1, solver, round)
        .value_or(ActiveSet{})
        .for_each(model.owned_count(), [&](LocalIndex) { ++size; });
    return model.comm.sum(size);
  };
  EXPECT_LT(size_in(0), size_in(1));
  EXPECT_LT(size_in(1), size_in(2));
  EXPECT_EQ(size_in(10), size_in(100));
  EXPECT_LT(size_in(100), 81 * 81 / 10);
}

TEST(StrainLimit, IsNotOverpoweredByCornersThatAnActiveSetHoldsStill) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [1, 1], vertices = [9, 9] }
fabric = { preset = "cotton", strain_limit = 1.1 })");
  const Model& model = simulation->model();
  VertexField x = simulation->state().x;
  IncrementalPotential potential(simulation->dynamics());
  potential.begin({simulation->state(), 0.01, 100, {{1, x}}}, 1e4, x);
  std::vector<std::uint8_t> flags(model.vertex_count());
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    x[v].x *= 1.2;
    flags[v] = model.mesh.vertices[v].id == 40 ? 1 : 0;
  }
  const auto standing_under = [&](const ActiveSet& active) {
    potential.narrow(active);
    for (int iteration = 0; iteration < 30; ++iteration) potential.refresh(x, 1);
    return potential.standing(x);
  };
  EXPECT_EQ(standing_under({false, flags}), Limit::Standing::passed);
  EXPECT_EQ(standing_under({}), Limit::Standing::overpowered);
}

/// Stores nothing, and counts the iterations on a part of the cloth.
struct NarrowingCounter final : Energy {
  int& count;

  explicit NarrowingCounter(int& total) : count(total) {}
  std::string name() const override { return ""; }
  void add_value(std::span<const Vec3> /*x*/, Sum& /*sum*/) override {}
  void linearize(std::span<const Vec3> /*x*/, Linearization& sum) override {
    count += sum.active.is_whole ? 0 : 1;
  }
};

TEST(ActiveSetFinder, ADescentThatNarrowsToOneCornerEndsWhereTheWholeIsAtRest) {
  const auto simulation = simulate(
      Comm::world(),
      "collision.distance = 1e-3\n"
      "world.gravity = [0, 0, 0]\n[[cloth]]\ngrid = { size = [1, 1], vertices = [33, 33] }\n"
      "[[obstacle]]\nsphere = { center = [-0.46, -0.45, -0.0202], radius = 0.02 }");
  const Model& model = simulation->model();
  State& state = simulation->state();
  int narrowed = 0;
  std::vector<std::unique_ptr<Energy>> energies;
  energies.push_back(make_plugin<Membrane>("isotropic")->energy(model, 0));
  energies.push_back(std::make_unique<NarrowingCounter>(narrowed));
  Dynamics dynamics = simulation->dynamics();
  dynamics.energies = energies;
  energies[0]->locate(dynamics.linearization);

  const VertexField start = state.x;
  IncrementalPotential potential(dynamics);
  potential.begin({state, 0.01, 100, {{1, start}}}, 1e4, start);
  NewtonSystem solver(model, make_plugin<LinearSolver>("auto"),
                      make_plugin<Preconditioner>("ssor"));
  ActiveSetFinder finder(model);
  const double limit = 1e-5;
  EXPECT_EQ(minimize(potential, solver, finder, state.x, start, {limit, 100, 0.01}).failure, "");
  EXPECT_GT(narrowed, 1);
  EXPECT_GT(largest_distance(positions(*simulation), by_id(model, start)), 5e-4);
  VertexField move(model.vertex_count());
  EXPECT_TRUE(solver.solve(potential.linearize(state.x, 0, {}), {}, move, 1e-4));
  for (const Vec3& left : move) EXPECT_LT(norm(left), limit);
}

/// A spring on the first vertex, whose far end goes round a circle from one iteration to the next.
struct RestlessSpring final : Energy {
  const Model& model;
  Vec3 end{1e-3, 0, 0};
  VertexField start;

  RestlessSpring(const Model& owner, VertexField x) : model(owner), start(std::move(x)) {}
  std::string name() const override { return ""; }
  bool refresh(std::span<const Vec3> /*x*/) override {
    end = {-end.y, end.x, 0};
    return true;
  }
  void add_value(std::span<const Vec3> x, Sum& sum) override {
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      if (model.mesh.vertices[v].id == 0) sum += squared_norm(x[v] - start[v] - end) / 2;
    }
  }
  void linearize(std::span<const Vec3> x, Linearization& sum) override {
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      if (model.mesh.vertices[v].id != 0) continue;
      sum.gradient[v] += x[v] - start[v] - end;
      sum.elastic.diagonal(v) += Mat3::identity();
    }
  }
};

TEST(ActiveSetFinder, OneSpotThatNeverSettlesGetsMoreIterationsOnAFinerMeshAndThenFails) {
  const auto iterations_on = [](const std::string& vertices) {
    const auto simulation = simulate(
        Comm::world(), "world.gravity = [0, 0, 0]\n[[cloth]]\ngrid = { size = [1, 1], vertices = " +
                           vertices + " }");
    const Model& model = simulation->model();
    State& state = simulation->state();
    const VertexField start = state.x;
    std::vector<std::unique_ptr<Energy>> energies;
    energies.push_back(std::make_unique<RestlessSpring>(model, start));
    Dynamics dynamics = simulation->dynamics();
    dynamics.energies = energies;
    IncrementalPotential potential(dynamics);
    potential.begin({state, 0.01, 100, {{1, start}}}, 1e4, start);
    NewtonSystem solver(model, make_plugin<LinearSolver>("auto"),
                        make_plugin<Preconditioner>("ssor"));
    ActiveSetFinder finder(model);
    const StepResult result = minimize(potential, solver, finder, state.x, start, {1e-5, 3, 0.01});
    EXPECT_EQ(result.failure, "Newton's method did not converge");
    return result.iterations;
  };
  // The first iteration is on the whole cloth, and leaves the worth of two for the others.
  EXPECT_EQ(iterations_on("[40, 40]"), 1 + 2 * 8);
  EXPECT_NEAR(iterations_on("[100, 100]"), 1 + 2 * 20, 1);
}

TEST(Damper, EndsASwingAtTheTrueMinimumAndLeavesASteadyApproachAlone) {
  const auto simulation = simulate(Comm::world(), touching_scene);
  const Model& model = simulation->model();
  Linearization& system = simulation->dynamics().linearization;
  // Each vertex is on a spring of which the Hessian has only a share, as where a contact flickers.
  const auto error_after_iterations = [&](double share, bool is_damped, double stiffness = 4,
                                          int iterations = 12) {
    Damper damper(model, 1e-9, 1);
    VertexField x(model.vertex_count(), Vec3{1e-3, 0, 0}), move(x.size());
    for (int iteration = 0; iteration < iterations; ++iteration) {
      system.clear();
      if (is_damped) damper.add_to(system);
      for (LocalIndex v = 0; v < model.owned_count(); ++v) {
        const double spring = stiffness * model.mass[v];
        x[v] += move[v] = -spring / (share * spring + system.elastic.diagonal(v)[0].x) * x[v];
      }
      damper.note(move, {});
    }
    return model.comm.max(model.owned_count() > 0 ? norm(x[0]) : 0);
  };
  EXPECT_NEAR(error_after_iterations(0.5, false), 1e-3, 1e-12);
  EXPECT_LT(error_after_iterations(0.5, true), 1e-8);
  // A heavy load makes contacts far stiffer than inertia.
  EXPECT_LT(error_after_iterations(0.5, true, 1e5, 60), 1e-8);
  EXPECT_EQ(error_after_iterations(2, true), error_after_iterations(2, false));
}

TEST(IncrementalPotential, ItsValueAfterARefreshIsThatOfAllItsTerms) {
  const auto simulation = simulate(Comm::world(), touching_scene, {"collision.friction=0.5"});
  State& state = simulation->state();
  const VertexField start = state.x;
  IncrementalPotential potential(simulation->dynamics());
  simulation->response().begin_step(state, 0.01);
  potential.begin({state, 0.01, 100, {{1, start}}}, 1e4, start);
  jiggle(*simulation, 8e-5, 1);
  const double before = potential.value(state.x);
  potential.linearize(state.x, 0, {});
  simulation->response().bound(state.x, VertexField(start.size()));
  potential.refresh(state.x, 1);
  const double again = potential.own_value_again(state.x).total(simulation->model().comm);
  EXPECT_NE(again, before) << "friction has been renewed";
  EXPECT_EQ(again, potential.value(state.x));
}

TEST(Newton, AnIterationWithContactTakesFewReductions) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [0.5, 0.5], vertices = [33, 33] }
translate = [0, 0, 0.105]
velocity = [0, 0, -1]
[[obstacle]]
sphere = { center = [0.1, 0.05, 0.05], radius = 0.05 })",
                                   {"integrator.solver=s-step", "parallel.rebalance=false"});
  take_steps(*simulation, 3);
  const Traffic before = Comm::world().traffic();
  int iterations = 0;
  for (int step = 0; step < 3; ++step) iterations += take_steps(*simulation, 1).iterations;
  EXPECT_GT(iterations, 20);
  EXPECT_LT((Comm::world().traffic() - before).collectives, 24 * iterations);
}

TEST(PredictedContacts, LandsManyLayersInAFewIterations) {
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
