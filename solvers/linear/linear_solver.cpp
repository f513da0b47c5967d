#include "solvers/linear/linear_solver.hpp"

#include <optional>

#include "solvers/linear/assembled_solver.hpp"
#include "solvers/linear/shell_solver.hpp"

namespace weft {
namespace {

// A factorisation costs about this many iterations, times the fourth root of the vertex count.
constexpr double factorisation_cost = 200;
// Beyond this many vertices its memory is out of proportion, so iterations go on for longer.
constexpr VertexId most_vertices_to_factorise = 300000;
// How long to stay with the direct solver before trying iterations again.
constexpr int direct_solves_in_a_row = 20;

}  // namespace

struct LinearSolver::Parts {
  SystemRows rows;
  std::optional<ShellSolver> shell;
  std::optional<AssembledSolver> assembled;
  int direct_solves_left = 0;
  std::vector<Vec3> guess, residual, change;

  explicit Parts(const Model& model)
      : rows(model), residual(model.owned_count()), change(model.owned_count()) {}
};

LinearSolver::LinearSolver(const Model& model) : parts_(std::make_unique<Parts>(model)) {
  try {
    start_petsc();
    if (user_chose_solver()) {
      parts_->assembled.emplace(model);
    } else {
      parts_->shell.emplace(model);
    }
  } catch (const std::runtime_error& error) {
    // Every rank has the same options, and so fails here alike.
    throw CollectiveError(ExitStatus::bad_input,
                          std::string(error.what()) + "; check the options after '--'");
  }
}

LinearSolver::~LinearSolver() = default;

bool LinearSolver::solve(const Linearization& system, std::span<Vec3> move, double tolerance) {
  auto& [rows, shell, assembled, direct_solves_left, guess, residual, change] = *parts_;
  const Model& model = rows.model();
  rows.index(system);
  for (LocalIndex i = 0; i < model.owned_count(); ++i) residual[i] = -system.gradient[i];
  if (model.comm.any(std::ranges::any_of(move, [](const Vec3& m) { return m != Vec3{}; }))) {
    guess.assign(move.begin(), move.end());
    guess.resize(rows.column_count());
    rows.halo().update(guess);
    rows.subtract_product(guess, residual);
  }
  for (LocalIndex i = 0; i < model.owned_count(); ++i) {
    if (model.is_driven(i)) residual[i] = {};
  }

  const bool can_factorise = model.cloth_vertex_count <= most_vertices_to_factorise;
  SolveReport report;
  if (shell && direct_solves_left == 0) {
    const double most =
        factorisation_cost * std::pow(model.cloth_vertex_count, 0.25) * (can_factorise ? 1 : 10);
    report = shell->solve(rows, residual, change, tolerance, static_cast<int>(most));
    iterations_ += report.iterations;
    if (!report.converged && can_factorise) direct_solves_left = direct_solves_in_a_row;
  }
  if (!shell || direct_solves_left > 0) {
    if (!assembled) assembled.emplace(model);
    report = assembled->solve(rows, residual, change, tolerance);
    iterations_ += report.iterations;
    direct_solves_left = std::max(0, direct_solves_left - 1);
  }
  if (!report.converged) return false;
  for (LocalIndex i = 0; i < model.owned_count(); ++i) {
    if (!model.is_driven(i)) move[i] += change[i];
  }
  model.mesh.halo.update(move);
  return true;
}

}  // namespace weft
