#pragma once

#include "solvers/linear/petsc.hpp"
#include "solvers/linear/ssor_operator.hpp"

namespace weft {

/// PETSc's conjugate gradients on weft's own operator.
class ShellSolver {
 public:
  /// Collective.
  explicit ShellSolver(const Model& model);

  /// Collective.
  SolveReport solve(SystemRows& rows, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance, int most_iterations);

 private:
  static PetscErrorCode multiply(Mat matrix, Vec in, Vec out);

  SsorOperator operator_;
  std::vector<Vec3> rhs_;
  OwnedMat matrix_;
  OwnedKsp ksp_;
};

}  // namespace weft
