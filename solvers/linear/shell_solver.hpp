#pragma once

#include "solvers/linear/petsc.hpp"
#include "solvers/linear/ssor_operator.hpp"

namespace weft {

/// PETSc's conjugate gradients on weft's own operator. The residual must fall by the tolerance both
/// as it is and for each kilogram, or a heavy object would hide the error of a light one.
class ShellSolver {
 public:
  /// Collective.
  explicit ShellSolver(const Model& model);

  /// Collective.
  SolveReport solve(SystemRows& rows, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance, int most_iterations);

 private:
  static PetscErrorCode multiply(Mat matrix, Vec in, Vec out);

  static PetscErrorCode test(KSP ksp, PetscInt iteration, PetscReal norm,
                             KSPConvergedReason* reason, void* self);
  /// Collective.
  double norm_per_mass(const Vec3* residual) const;

  const Model& model_;
  /// Of the right-hand side.
  double first_norm_ = 0, first_norm_per_mass_ = 0;
  SsorOperator operator_;
  std::vector<Vec3> rhs_;
  OwnedMat matrix_;
  OwnedKsp ksp_;
  OwnedVec residual_;
};

}  // namespace weft
