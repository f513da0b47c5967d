#pragma once

#include "solvers/linear/solve_report.hpp"
#include "solvers/linear/ssor_operator.hpp"

namespace weft {

/// Conjugate gradients in single precision, with one reduction an iteration. The residual must fall
/// by the tolerance both as it is and for each kilogram, or a heavy object would hide the error of
/// a light one.
class ConjugateGradients {
 public:
  /// Collective. Sets `solution` in the free rows.
  SolveReport solve(SystemRows& rows, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance, int most_iterations);

 private:
  /// This rank's part of p . q, q . q, r . q and r . r.
  std::array<double, 4> products() const;
  void advance(float step, float memory);
  /// Collective.
  double squared_residual_per_mass(const SystemRows& rows) const;

  SsorOperator operator_;
  /// The solution, the residual, the direction, and its product; padded to an even length.
  std::vector<Float4> x_, r_, p_, q_;
};

}  // namespace weft
