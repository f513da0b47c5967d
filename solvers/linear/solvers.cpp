#include <algorithm>

#include "framework/core/registry.hpp"
#include "solvers/linear/assembled_solver.hpp"
#include "solvers/linear/conjugate_gradients.hpp"
#include "solvers/preconditioners/ssor.hpp"

namespace weft {
namespace {

// Beyond this many vertices a factorisation's memory is out of proportion.
constexpr VertexId most_vertices_to_factorise = 300000;
// How long to stay with the direct solver before trying iterations again.
constexpr int direct_solves_in_a_row = 20;

// From this many ranks on, reductions cost more than the arithmetic that saves them.
constexpr int fewest_ranks_to_save_reductions = 8;

class SStep final : public LinearSolver {
 public:
  void attach(const Model& model, std::unique_ptr<Preconditioner> preconditioner) override {
    if (model.scene.parallel.reproducible || dynamic_cast<Ssor*>(preconditioner.get()) == nullptr)
      throw Refusal(model.scene.file +
                    ": integrator.solver: s-step needs the preconditioner ssor, and cannot serve "
                    "parallel.reproducible; choose auto or cg");
    own_.saves_reductions = true;
    own_.attach(model, std::move(preconditioner));
  }

  SolveReport solve(SystemRows& system, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance) override {
    return own_.solve(system, rhs, solution, tolerance);
  }

 private:
  ConjugateGradients own_;
};

template <AssembledSolver::Kind Kind>
class ByPetsc final : public LinearSolver {
 public:
  void attach(const Model& model, std::unique_ptr<Preconditioner> /*preconditioner*/) override {
    solver_.emplace(model, Kind);
  }

  SolveReport solve(SystemRows& system, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance) override {
    return solver_->solve(system, rhs, solution, tolerance);
  }

 private:
  std::optional<AssembledSolver> solver_;
};

class Automatic final : public LinearSolver {
 public:
  void attach(const Model& model, std::unique_ptr<Preconditioner> preconditioner) override {
    start_petsc();
    if (user_chose_solver()) users_.emplace(model, AssembledSolver::Kind::users);
    own_.saves_reductions = model.comm.size() >= fewest_ranks_to_save_reductions;
    own_.attach(model, std::move(preconditioner));
  }

  SolveReport solve(SystemRows& system, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance) override {
    if (users_) return users_->solve(system, rhs, solution, tolerance);
    const Model& model = system.model();
    SolveReport report;
    has_iterated_ = direct_solves_left_ == 0;
    if (has_iterated_) {
      const bool can_factorise = !model.scene.parallel.reproducible && lack_of_memory_.empty() &&
                                 model.mesh_vertex_count <= most_vertices_to_factorise;
      own_.patience = can_factorise ? 1 : 10;
      report = own_.solve(system, rhs, solution, tolerance);
      if (!lack_of_memory_.empty())
        report.remedy = "when it turned to a factorisation, " + lack_of_memory_;
      if (report.converged || !can_factorise ||
          model.comm.any(!std::ranges::all_of(rhs, [](const Vec3& r) { return is_finite(r); })))
        return report;
      has_iterated_ = false;
      direct_solves_left_ = direct_solves_in_a_row;
    }
    --direct_solves_left_;
    try {
      if (!direct_) direct_.emplace(model, AssembledSolver::Kind::direct);
      return {direct_->solve(system, rhs, solution, 0).converged, report.iterations + 1};
    } catch (const SolverOutOfMemory& error) {
      // Iterations need little memory, and may yet succeed if they go on for longer.
      lack_of_memory_ = error.what();
      direct_.reset();
      direct_solves_left_ = 0;
      return solve(system, rhs, solution, tolerance);
    }
  }

  std::optional<SolveReport> go_on(std::span<Vec3> change, double share) override {
    return has_iterated_ ? own_.go_on(change, share) : std::nullopt;
  }

 private:
  ConjugateGradients own_;
  std::optional<AssembledSolver> users_, direct_;
  int direct_solves_left_ = 0;
  /// Whether the last solution came from `own_`.
  bool has_iterated_ = false;
  /// Why a factorisation cannot stand in for the iteration, once one has run out of memory.
  std::string lack_of_memory_;
};

const Registration<LinearSolver, ByPetsc<AssembledSolver::Kind::direct>> direct{
    "direct", "Factorises each system with MUMPS. It suits up to some 100,000 vertices."};
const Registration<LinearSolver, ByPetsc<AssembledSolver::Kind::users>> petsc{
    "petsc", "Any solver of PETSc's, as the options after '--' choose it."};
const Registration<LinearSolver, SStep> s_step{
    "s-step", "Like cg, with a sixth of the reductions and a little more arithmetic."};
const Registration<LinearSolver, Automatic> automatic{
    "auto",
    "Uses cg, or s-step from 8 ranks on, and direct for a while when that is slow or breaks down. "
    "With options for PETSc's solver, it uses petsc."};

}  // namespace
}  // namespace weft
