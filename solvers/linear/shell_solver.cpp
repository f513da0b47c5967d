#include "solvers/linear/shell_solver.hpp"

namespace weft {

ShellSolver::ShellSolver(const Model& model) : rhs_(model.owned_count()) {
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
  check(KSPSetFromOptions(ksp_));
}

SolveReport ShellSolver::solve(SystemRows& rows, std::span<const Vec3> rhs,
                               std::span<Vec3> solution, double tolerance, int most_iterations) {
  if (!operator_.pack(rows)) return {};
  operator_.transform(rhs, rhs_);
  set_limits(ksp_, tolerance, most_iterations);
  const SolveReport report = solve_with(ksp_, rows.model().comm, rhs_, solution);
  operator_.recover(solution);
  return report;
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
