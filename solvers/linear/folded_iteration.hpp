#pragma once

#include "framework/core/lanes.hpp"
#include "framework/interfaces/linear_solver.hpp"
#include "framework/model/system_rows.hpp"

namespace weft {

/// Conjugate gradients on a matrix that has its preconditioner folded in, in single precision and
/// with one reduction an iteration. The residual must fall by the tolerance both as it is and for
/// each kilogram, or a heavy object would hide the error of a light one.
class FoldedIteration {
 public:
  /// Collective. Sets `solution` in the free rows. `system` has been packed. It is an
  /// `SsorOperator`, or a `ColouredOperator`, with which all sums are exact.
  template <class Operator>
  SolveReport solve(Operator& system, const Model& model, std::span<const Vec3> rhs,
                    std::span<Vec3> solution, double tolerance, int most_iterations);
  /// Collective. As `LinearSolver::go_on`, with the operator of the last solve. It keeps the search
  /// direction, which a new solve would have to build up again. It makes at least `fewest`
  /// iterations, unless the residual falls to round-off.
  template <class Operator>
  SolveReport go_on(Operator& system, const Model& model, std::span<Vec3> change, double share,
                    int most_iterations, int fewest = 0);

 private:
  /// Collective. p . q, q . q, r . q and r . r.
  std::array<double, 4> products(const Comm& comm) const;
  std::array<double, 4> exact_products(const Comm& comm) const;
  void advance(float step, float memory);
  /// Returns this rank's sum of each row's squared residual, divided by its mass.
  template <class Operator>
  Sum squared_residual_per_mass(const Operator& system, const Model& model) const;

  /// The solution, the residual, the direction, and its product; padded to an even length.
  std::vector<Float4> x_, r_, p_, q_;
  /// The unit of those vectors, from the operator's `transform`.
  double unit_ = 0;
};

}  // namespace weft
