#include <gtest/gtest.h>

#include "framework/model/system_rows.hpp"
#include "solvers/integrators/incremental_potential.hpp"
#include "solvers/integrators/newton_system.hpp"
#include "solvers/preconditioners/mirrored_rows.hpp"
#include "solvers/preconditioners/multilevel/aggregates.hpp"
#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

/// Solves a system with contact, pins and a moving obstacle, and returns the relative residual.
/// A `further` share below 1 is asked of a refinement.
double residual_after_solve(double mass_weight, double tolerance, int& iterations,
                            const std::string& name = "auto",
                            const std::string& preconditioner = "ssor", double further = 1) {
  const auto simulation =
      simulate(Comm::world(), touching_scene, {"cloth.0.pin=[{ vertices = [0, 1, 30] }]"});
  const Model& model = simulation->model();
  jiggle(*simulation, 1e-4, 5);
  const auto membrane = make_plugin<Membrane>("isotropic")->energy(model, 0);
  HessianPattern pattern(model.owned_count(), 0.01);
  membrane->declare(pattern);
  Linearization system(pattern);
  membrane->locate(system);
  system.clear();
  membrane->linearize(simulation->state().x, system);
  simulation->response().energies().front()->linearize(simulation->state().x, system);
  for (LocalIndex v = 0; v < model.owned_count(); ++v)
    system.elastic.diagonal(v) += Mat3::identity(mass_weight * model.mass[v]);

  VertexField move(model.vertex_count());
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    if (model.is_driven(v)) move[v] = 1e-4 * Random(model.mesh.vertices[v].id).vec();
  }
  NewtonSystem solver(model, make_plugin<LinearSolver>(name),
                      make_plugin<Preconditioner>(preconditioner));
  EXPECT_TRUE(solver.solve(system, simulation->state().x, move, tolerance));
  EXPECT_TRUE(further == 1 || solver.refine(move, further));
  iterations = solver.iterations();

  SystemRows rows(model);
  rows.index(system);
  move.resize(rows.column_count());
  rows.halo().update(move);
  VertexField residual(model.owned_count());
  rows.subtract_product(move, residual);
  std::array<double, 2> sums{};
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (model.is_driven(v)) continue;
    sums[0] += squared_norm(residual[v] - system.gradient[v]);
    sums[1] += squared_norm(system.gradient[v]);
  }
  model.comm.sum_each(sums);
  return std::sqrt(sums[0] / sums[1]);
}

TEST(NewtonSystem, IteratesToTheTolerance) {
  int iterations = 0;
  EXPECT_LT(residual_after_solve(1e4, 1e-5, iterations), 1e-4);
  EXPECT_GT(iterations, 5);
}

TEST(NewtonSystem, IsSolvedByEverySolver) {
  for (const std::string& name : plugin_names(LinearSolver::kind)) {
    int iterations = 0;
    EXPECT_LT(residual_after_solve(1e4, 1e-6, iterations, name), name == "direct" ? 1e-12 : 1e-4)
        << name;
  }
}

TEST(NewtonSystem, IsRefinedByEverySolver) {
  for (const std::string& name : plugin_names(LinearSolver::kind)) {
    int iterations = 0;
    EXPECT_LT(residual_after_solve(1e4, 1e-2, iterations, name, "ssor", 1e-3), 1e-4) << name;
  }
}

TEST(NewtonSystem, TakesNoMoreIterationsToRefineAMoveThanToFindItAtOnce) {
  int at_once = 0, in_two = 0;
  EXPECT_LT(residual_after_solve(1e2, 1e-5, at_once), 1e-3);
  EXPECT_LT(residual_after_solve(1e2, 1e-4, in_two, "auto", "ssor", 0.1), 1e-3);
  EXPECT_LE(in_two, 1.1 * at_once);
}

TEST(NewtonSystem, NeedsFewerIterationsWithSsorThanWithJacobi) {
  int with_ssor = 0, with_jacobi = 0;
  EXPECT_LT(residual_after_solve(1e4, 1e-5, with_ssor, "cg", "ssor"), 1e-4);
  EXPECT_LT(residual_after_solve(1e4, 1e-5, with_jacobi, "cg", "jacobi"), 1e-4);
  EXPECT_LT(with_ssor, with_jacobi);
}

/// Returns the solver's iterations for one step of some sheets.
int iterations_with(const std::string& preconditioner, const std::string& scene) {
  const auto simulation = simulate(Comm::world(), scene,
                                   {"integrator.solver=cg", "integrator.tolerance=1e-5",
                                    "integrator.preconditioner=" + preconditioner});
  return take_steps(*simulation, 1).solver_iterations;
}

TEST(Multilevel, SolvesWithPinsAndContact) {
  int iterations = 0;
  EXPECT_LT(residual_after_solve(1e4, 1e-5, iterations, "cg", "multilevel"), 1e-4);
}

TEST(Multilevel, HalvesTheIterationsOfAStiffSheet) {
  const std::string scene = R"([[cloth]]
grid = { size = [1, 1], vertices = [65, 65] }
rotate = { axis = [1, 0, 0], degrees = 90 }
fabric = { young = 1e9, poisson = 0.3, density = 470, thickness = 1e-4 }
pin = [{ box = { min = [-1, 0.499, -1], max = [1, 1, 1] } }])";
  EXPECT_LT(2 * iterations_with("multilevel", scene), iterations_with("ssor", scene));
}

TEST(Multilevel, AggregatesSpanLayersThatTouch) {
  const auto simulation = simulate(Comm::world(), touching_scene);
  const Model& model = simulation->model();
  IncrementalPotential potential(simulation->dynamics());
  const VertexField x = simulation->state().x;
  simulation->response().begin_step(simulation->state(), 0.01);
  potential.begin({simulation->state(), 0.01, 100, {{1, x}}}, 1e4, x);
  SystemRows rows(model);
  rows.index(potential.linearize(x, 0, {}), x);
  const MirroredRows mirrored(rows);
  std::vector<LevelNode> nodes(rows.column_count());
  for (const LocalIndex v : rows.free_rows())
    nodes[v] = {model.mesh.vertices[v].id, x[v], {model.comm.rank(), v}};
  rows.halo().update(nodes);
  const std::vector<LevelNode> parents = find_aggregates(
      {model.comm, nodes, model.owned_count(), rows.halo(),
       [&](LocalIndex row, const LevelView::Visit& visit) {
         mirrored.for_each_entry(rows, row, [&](LocalIndex column, const auto& entry) {
           visit(column, {entry * Mat3::identity()});
         });
       }});
  std::array<std::int64_t, 2> counts{};
  auto& [roots, strangers] = counts;
  for (const LocalIndex v : rows.free_rows()) {
    EXPECT_GE(parents[v].id, 0);
    roots += parents[v].id == nodes[v].id ? 1 : 0;
    const VertexId second = model.objects[1].first_vertex;
    strangers += (parents[v].id < second) != (nodes[v].id < second) ? 1 : 0;
  }
  model.comm.sum_each(counts);
  EXPECT_LT(4 * roots, model.cloth_vertex_count);
  EXPECT_GT(strangers, 0);
}

TEST(NewtonSystem, FallsBackOnAFactorisationWhenIterationsBreakDown) {
  int iterations = 0;
  EXPECT_LT(residual_after_solve(-1e5, 1e-5, iterations), 1e-9);  // indefinite
  EXPECT_LT(residual_after_solve(-1e5, 1e-5, iterations, "auto", "ssor", 0.2), 1e-9);
}

}  // namespace
}  // namespace weft
