#pragma once

#include <memory>
#include <optional>
#include <span>

#include "solvers/linear/block_iteration.hpp"
#include "solvers/linear/folded_iteration.hpp"
#include "solvers/preconditioners/mirrored_rows.hpp"

namespace weft {

class Ssor;

/// Preconditioned conjugate gradients. With `ssor` it iterates on the folded matrix, and with any
/// other preconditioner on the plain one, in double precision.
class ConjugateGradients final : public LinearSolver {
 public:
  void attach(const Model& model, std::unique_ptr<Preconditioner> preconditioner) override;
  SolveReport solve(SystemRows& system, std::span<const Vec3> rhs, std::span<Vec3> solution,
                    double tolerance) override;
  std::optional<SolveReport> go_on(std::span<Vec3> change, double share) override;

  /// A solve fails after this many times the iterations that a factorisation would cost.
  double patience = 10;
  /// Whether to use `BlockIteration` where that is possible: with `ssor`, in a run that need not be
  /// reproducible.
  bool saves_reductions = false;

 private:
  int most_iterations() const;
  SolveReport iterate(SystemRows& system, std::span<const Vec3> rhs, std::span<Vec3> solution,
                      double tolerance);

  const Model* model_ = nullptr;
  std::unique_ptr<Preconditioner> preconditioner_;
  /// For the products of `iterate` in a reproducible run.
  std::optional<MirroredRows> mirrored_;
  FoldedIteration folded_;
  /// The preconditioner, if `folded_` made the last solve. No other iteration can go on.
  Ssor* resumable_ = nullptr;
  BlockIteration blocks_;
};

}  // namespace weft
