#include "solvers/linear/shell_solver.hpp"

namespace weft {

ShellSolver::ShellSolver(const Model& model) : model_(model), rhs_(model.owned_count()) {
  const PetscInt rows = 3 * model.owned_count();
  check(MatCreateShell(model.comm.handle(), rows, rows, PETSC_DETERMINE, PETSC_DETERMINE, this,
                       matrix_.renew()));
  check(MatShellSetOperation(matrix_, MATOP_MULT, reinterpret_cast<void (*)()>(multiply)));
  check(KSPCreate(model.comm.handle(), ksp_.renew()));
  check(KSPSetOperators(ksp_, matrix_, matrix_));
  check(KSPSetType(ksp_, KSPCG));
  check(KSPSetNormType(ksp_, KSP_NORM_NATURAL));
  PC preconditioner = nullptr;
  check(KSPGetPC(ksp_, &preconditioner));
  check(PCSetType(preconditioner, PCNONE));
  check(MatCreateVecs(matrix_, residual_.renew(), nullptr));
  check(KSPSetConvergenceTest(ksp_, test, this, nullptr));
  check(KSPSetFromOptions(ksp_));
}

SolveReport ShellSolver::solve(SystemRows& rows, std::span<const Vec3> rhs,
                               std::span<Vec3> solution, double tolerance, int most_iterations) {
  if (!operator_.pack(rows)) return {};
  operator_.transform(rhs, rhs_);
  first_norm_per_mass_ = norm_per_mass(rhs_.data());
  set_limits(ksp_, tolerance, most_iterations);
  const SolveReport report = solve_with(ksp_, rows.model().comm, rhs_, solution);
  operator_.recover(solution);
  return report;
}

double ShellSolver::norm_per_mass(const Vec3* residual) const {
  double sum = 0;
  for (LocalIndex i = 0; i < model_.owned_count(); ++i) {
    if (model_.mass[i] > 0) sum += squared_norm(residual[i]) / model_.mass[i];
  }
  return std::sqrt(model_.comm.sum(sum));
}

PetscErrorCode ShellSolver::test(KSP ksp, PetscInt iteration, PetscReal norm,
                                 KSPConvergedReason* reason, void* self) {
  ShellSolver& solver = *static_cast<ShellSolver*>(self);
  if (iteration == 0) solver.first_norm_ = norm;
  double tolerance = 0;
  check(KSPGetTolerances(ksp, &tolerance, nullptr, nullptr, nullptr));
  *reason = std::isfinite(norm) ? KSP_CONVERGED_ITERATING : KSP_DIVERGED_NANORINF;
  if (norm == 0) *reason = KSP_CONVERGED_ATOL;
  if (*reason != KSP_CONVERGED_ITERATING || norm > tolerance * solver.first_norm_) return 0;
  Vec residual = nullptr;
  const double* entries = nullptr;
  check(KSPBuildResidual(ksp, nullptr, solver.residual_, &residual));
  check(VecGetArrayRead(residual, &entries));
  if (solver.norm_per_mass(reinterpret_cast<const Vec3*>(entries)) <=
      tolerance * solver.first_norm_per_mass_)
    *reason = KSP_CONVERGED_RTOL;
  return VecRestoreArrayRead(residual, &entries);
}

PetscErrorCode ShellSolver::multiply(Mat matrix, Vec in, Vec out) {
  ShellSolver* self = nullptr;
  const double* from = nullptr;
  double* to = nullptr;
  check(MatShellGetContext(matrix, static_cast<void*>(&self)));
  check(VecGetArrayRead(in, &from));
  check(VecGetArrayWrite(out, &to));
  const std::size_t count = self->rhs_.size();
  self->operator_.apply({reinterpret_cast<const Vec3*>(from), count},
                        {reinterpret_cast<Vec3*>(to), count});
  check(VecRestoreArrayRead(in, &from));
  return VecRestoreArrayWrite(out, &to);
}

}  // namespace weft
