#include "solvers/linear/assembled_solver.hpp"

#include <utility>

namespace weft {

AssembledSolver::AssembledSolver(const Model& model)
    : first_row_(static_cast<PetscInt>(model.comm.sum_before(model.owned_count()))) {
  make_solver(model.comm);
}

void AssembledSolver::make_solver(const Comm& comm) {
  check(KSPCreate(comm.handle(), ksp_.renew()));
  check(KSPSetType(ksp_, user_chose_solver() ? KSPCG : KSPPREONLY));
  PC preconditioner = nullptr;
  check(KSPGetPC(ksp_, &preconditioner));
  if (user_chose_solver()) {
    check(PCSetType(preconditioner, PCPBJACOBI));
  } else {
    check(PCSetType(preconditioner, PCCHOLESKY));
    check(PCFactorSetMatSolverType(preconditioner, MATSOLVERMUMPS));
  }
  check(KSPSetFromOptions(ksp_));
}

SolveReport AssembledSolver::solve(SystemRows& rows, std::span<const Vec3> rhs,
                                   std::span<Vec3> solution, double tolerance) {
  const Model& model = rows.model();
  numbers_.assign(rows.column_count(), -1);
  for (LocalIndex i = 0; i < model.owned_count(); ++i) {
    if (!model.is_driven(i)) numbers_[i] = first_row_ + i;
  }
  rows.halo().update(numbers_);
  preallocate(rows);
  fill(rows);
  check(KSPSetOperators(ksp_, matrix_, matrix_));
  set_limits(ksp_, tolerance, 10000);
  return solve_with(ksp_, model.comm, rhs, solution);
}

void AssembledSolver::preallocate(SystemRows& rows) {
  const Model& model = rows.model();
  const LocalIndex count = model.owned_count();
  std::vector<PetscInt> here(count, 1), elsewhere(count, 0);
  std::uint64_t pattern = 1;
  for (LocalIndex i = 0; i < count; ++i) {
    for (const LocalIndex column : rows.row(i).columns) {
      ++(column < count ? here : elsewhere)[i];
      if (column < count) ++here[column];
      pattern = (pattern ^ static_cast<std::uint64_t>(numbers_[column])) * 0x9E3779B97F4A7C15U + i;
    }
  }
  if (!model.comm.any(std::exchange(pattern_, pattern) != pattern)) {
    check(MatZeroEntries(matrix_));
    return;
  }
  make_solver(model.comm);  // a reset is not enough for multigrid
  check(MatCreate(model.comm.handle(), matrix_.renew()));
  check(MatSetSizes(matrix_, 3 * count, 3 * count, PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetType(matrix_, MATAIJ));
  here.push_back(0);  // never empty, since PETSc takes a null list as a wish for defaults
  elsewhere.push_back(0);
  check(MatXAIJSetPreallocation(matrix_, 3, here.data(), elsewhere.data(), nullptr, nullptr));
  check(MatSetOption(matrix_, MAT_SYMMETRIC, PETSC_TRUE));
  check(MatSetOption(matrix_, MAT_SYMMETRY_ETERNAL, PETSC_TRUE));
  check(MatSetOption(matrix_, MAT_NO_OFF_PROC_ENTRIES, PETSC_TRUE));
}

void AssembledSolver::fill(SystemRows& rows) {
  const auto put = [&](PetscInt row, PetscInt column, const Mat3& block) {
    if (row >= 0 && column >= 0)
      check(MatSetValuesBlocked(matrix_, 1, &row, 1, &column, &block[0].x, INSERT_VALUES));
  };
  const LocalIndex count = rows.model().owned_count();
  for (LocalIndex i = 0; i < count; ++i) {
    put(first_row_ + i, first_row_ + i, numbers_[i] < 0 ? Mat3::identity() : rows.diagonal(i));
    const auto [columns, blocks] = rows.row(i);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      put(numbers_[i], numbers_[columns[k]], blocks[k]);
      if (columns[k] < count) put(numbers_[columns[k]], numbers_[i], transpose(blocks[k]));
    }
  }
  check(MatAssemblyBegin(matrix_, MAT_FINAL_ASSEMBLY));
  check(MatAssemblyEnd(matrix_, MAT_FINAL_ASSEMBLY));
}

}  // namespace weft
