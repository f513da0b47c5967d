#pragma once

#include "solvers/linear/petsc.hpp"
#include "solvers/linear/system_rows.hpp"

namespace weft {

/// PETSc on a copy of the matrix with explicit entries: a sparse Cholesky factorisation, unless the
/// user's options choose something else.
class AssembledSolver {
 public:
  /// Collective.
  explicit AssembledSolver(const Model& model);

  /// Collective.
  SolveReport solve(SystemRows& rows, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance);

 private:
  void make_solver(const Comm& comm);
  void preallocate(SystemRows& rows);
  void fill(SystemRows& rows);

  /// The block row of each column in PETSc's numbering, or -1 if it is driven.
  std::vector<PetscInt> numbers_;
  PetscInt first_row_;
  /// A hash of the matrix's pattern. While that stays, so does the factorisation's ordering.
  std::uint64_t pattern_ = 0;
  OwnedMat matrix_;
  OwnedKsp ksp_;
};

}  // namespace weft
