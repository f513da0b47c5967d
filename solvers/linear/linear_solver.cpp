#include "solvers/linear/linear_solver.hpp"

#include <fmt/format.h>

#include <optional>

#include "solvers/linear/assembled_solver.hpp"
#include "solvers/linear/coloured_operator.hpp"
#include "solvers/linear/conjugate_gradients.hpp"
#include "solvers/linear/ssor_operator.hpp"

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
  const Model& model;
  SystemRows rows;
  /// The usual solver, unless the user has chosen one.
  ConjugateGradients own;
  SsorOperator ssor;
  /// In its place, if the run must be reproducible.
  std::optional<ColouredOperator> coloured;
  std::optional<AssembledSolver> users, direct;
  int direct_solves_left = 0;
  /// Why a factorisation could not stand in for the iteration, once one has run out of memory.
  std::string lack_of_memory;
  SolveReport last;
  std::vector<Vec3> guess, residual, change;

  explicit Parts(const Model& of)
      : model(of), rows(of), residual(of.owned_count()), change(of.owned_count()) {}

  void begin(const Linearization& system, std::span<const Vec3> move) {
    rows.index(system);
    if (model.scene.parallel.reproducible && !coloured) coloured.emplace(rows);
    const bool has_guess =
        model.comm.any(std::ranges::any_of(move, [](const Vec3& m) { return m != Vec3{}; }));
    // Until the solve, `change` holds minus the product with the guess.
    std::ranges::fill(change, Vec3{});
    if (has_guess) {
      guess.assign(move.begin(), move.end());
      guess.resize(rows.column_count());
      rows.halo().update(guess);
      coloured ? coloured->mirrored().subtract_product(rows, guess, change)
               : rows.subtract_product(guess, change);
      if (!system.wide_terms.empty()) {
        for (Vec3& value : guess) value = -value;
        for (const auto& add_product : system.wide_terms) add_product(guess, change);
      }
    }
    std::ranges::fill(residual, Vec3{});
    for (const LocalIndex i : rows.free_rows()) residual[i] = change[i] - system.gradient[i];
  }

  /// Collective.
  bool has_finite_forces() const {
    return !model.comm.any(
        !std::ranges::all_of(residual, [](const Vec3& r) { return is_finite(r); }));
  }

  SolveReport factorise() {
    if (!direct) direct.emplace(model, AssembledSolver::Kind::direct);
    return direct->solve(rows, residual, change, 0);
  }

  SolveReport iterate_or_factorise(double tolerance) {
    SolveReport report;
    if (direct_solves_left == 0) {
      const bool can_factorise = !coloured && lack_of_memory.empty() &&
                                 model.mesh_vertex_count <= most_vertices_to_factorise;
      const double most =
          factorisation_cost * std::pow(model.mesh_vertex_count, 0.25) * (can_factorise ? 1 : 10);
      const auto with = [&](auto& system) {
        return own.solve(system, rows, residual, change, tolerance, static_cast<int>(most));
      };
      report = coloured ? with(*coloured) : with(ssor);
      if (report.converged || !can_factorise || !has_finite_forces()) return report;
      direct_solves_left = direct_solves_in_a_row;
    }
    --direct_solves_left;
    try {
      return {factorise().converged, report.iterations + 1};
    } catch (const SolverOutOfMemory& error) {
      // Iterations need little memory, and may yet succeed if they go on for longer.
      lack_of_memory = error.what();
      direct.reset();
      direct_solves_left = 0;
      return iterate_or_factorise(tolerance);
    }
  }

  void finish(std::span<Vec3> move) const {
    for (const LocalIndex i : rows.free_rows()) move[i] += change[i];
    model.mesh.halo.update(move);
  }
};

LinearSolver::LinearSolver(const Model& model) : parts_(std::make_unique<Parts>(model)) {
  try {
    start_petsc();
    if (user_chose_solver()) parts_->users.emplace(model, AssembledSolver::Kind::users);
  } catch (const std::runtime_error& error) {
    // Every rank has the same options, and so fails here alike.
    throw Refusal(std::string(error.what()) + "; check the options after '--'");
  }
  if (parts_->users && model.scene.parallel.reproducible) {
    throw Refusal(model.scene.file +
                  ": parallel.reproducible: the bits of PETSc's solvers depend on the "
                  "rank count; turn this off, or remove the options after '--'");
  }
}

LinearSolver::~LinearSolver() = default;

bool LinearSolver::solve(const Linearization& system, std::span<Vec3> move, double tolerance) {
  Parts& parts = *parts_;
  parts.begin(system, move);
  const SolveReport& report = parts.last =
      parts.users ? parts.users->solve(parts.rows, parts.residual, parts.change, tolerance)
                  : parts.iterate_or_factorise(tolerance);
  iterations_ += report.iterations;
  if (report.converged) parts.finish(move);
  return report.converged;
}

StepResult LinearSolver::blame(StepResult result) const {
  result.failure = "the linear solver failed";
  if (!parts_->has_finite_forces()) {
    result.failure = "the forces are not finite";
    result.remedy = StepResult::check_magnitudes;
  } else if (*parts_->last.reason != 0) {
    result.failure = fmt::format("PETSc's solver failed with {}", parts_->last.reason);
    result.remedy = "check the options after '--'";
  } else if (!parts_->lack_of_memory.empty()) {
    result.remedy = "when it turned to a factorisation, " + parts_->lack_of_memory;
  }
  return result;
}

void LinearSolver::spread_by_contact(std::vector<std::uint8_t>& flags) const {
  parts_->rows.spread_by_contact(flags);
}

bool LinearSolver::solve_if_definite(const Linearization& system, std::span<Vec3> move) {
  parts_->begin(system, move);
  ++iterations_;
  if (!parts_->factorise().converged || !parts_->direct->was_definite()) return false;
  parts_->finish(move);
  return true;
}

}  // namespace weft
