#pragma once

#include <memory>
#include <span>

#include "framework/algebra/linearization.hpp"
#include "framework/interfaces/integrator.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// Solves Newton systems. It iterates on weft's own operator, and turns to a direct solver for a
/// while when that breaks down or is slow. In a reproducible run it only iterates. A fault that no
/// shorter step can cure, such as a bad option or a lack of memory, throws `CollectiveError`.
class LinearSolver {
 public:
  /// Collective.
  explicit LinearSolver(const Model& model);
  ~LinearSolver();
  LinearSolver(const LinearSolver&) = delete;
  LinearSolver& operator=(const LinearSolver&) = delete;

  /// Collective. Solves Hessian move = -gradient in the rows of free vertices, until the residual
  /// has fallen by `tolerance`. `move` comes with the driven vertices' moves and a guess at the
  /// rest, and leaves with its ghosts up to date. Returns false if no solver succeeds.
  bool solve(const Linearization& system, std::span<Vec3> move, double tolerance);

  /// Collective. As `solve`, by factorisation. Returns false, and leaves `move` alone, unless the
  /// Hessian is positive definite.
  bool solve_if_definite(const Linearization& system, std::span<Vec3> move);

  /// Collective. Sets the flag of each owned vertex that the last system had in contact with one
  /// whose flag is set.
  void spread_by_contact(std::vector<std::uint8_t>& flags) const;

  /// Collective. Puts into a step's result why the last solve failed, and the remedy.
  StepResult blame(StepResult result) const;

  /// Over all solves.
  int iterations() const { return iterations_; }

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  int iterations_ = 0;
};

}  // namespace weft
