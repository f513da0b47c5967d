#pragma once

#include <petscksp.h>

#include <span>

#include "framework/core/vec.hpp"
#include "framework/parallel/comm.hpp"
#include "solvers/linear/solve_report.hpp"

namespace weft {

/// Collective. Starts PETSc, unless it has been started.
void start_petsc();

/// Whether the user has options for a preconditioner or a Krylov method.
bool user_chose_solver();

/// Throws, with PETSc's message, unless the code is 0.
void check(PetscErrorCode code);

/// Owns a PETSc object.
template <class Handle, PetscErrorCode (*Destroy)(Handle*)>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { Destroy(&handle_); }

  operator Handle() const { return handle_; }  // NOLINT(google-explicit-constructor)
  /// For a function that makes a new object.
  Handle* renew() {
    Destroy(&handle_);
    return &handle_;
  }

 private:
  Handle handle_ = nullptr;
};

using OwnedVec = Owned<Vec, VecDestroy>;
using OwnedMat = Owned<Mat, MatDestroy>;
using OwnedKsp = Owned<KSP, KSPDestroy>;

/// Sets those that the user's options do not.
void set_limits(KSP ksp, double tolerance, int most_iterations);

/// Collective. Solves with vectors that weft holds, three entries to an owned vertex.
SolveReport solve_with(KSP ksp, const Comm& comm, std::span<const Vec3> rhs,
                       std::span<Vec3> solution);

}  // namespace weft
