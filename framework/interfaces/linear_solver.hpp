#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "framework/interfaces/preconditioner.hpp"

namespace weft {

/// The outcome of one linear solve. It must be the same on every rank.
struct SolveReport {
  bool converged = false;
  int iterations = 0;
  /// If the solver knows why it has failed, a clause that says so, and what the user can do.
  std::string failure = {}, remedy = {};
  /// Whether the solution takes `SystemRows::wide_terms` into account.
  bool has_wide_terms = false;
};

/// A plugin that solves the linear systems of an implicit integrator. It is made anew after each
/// repartition, and every function is collective.
class LinearSolver {
 public:
  static constexpr const char* kind = "solver";

  virtual ~LinearSolver() = default;

  /// Gives the solver its model, and the scene's preconditioner, which it need not use. It is
  /// called once, before any solve. It must throw `Refusal` in a reproducible run, unless its
  /// results have the same bits on any number of ranks.
  virtual void attach(const Model& model, std::unique_ptr<Preconditioner> preconditioner) = 0;

  /// Solves in the system's free rows, until the residual is `tolerance` times `rhs` or less. Both
  /// lists are by owned vertex, and `rhs` is zero in the other rows. The matrix is symmetric, and
  /// is positive definite but for round-off. A failure makes the driver retry with a shorter step.
  /// For one that no shorter step can cure, throw `CollectiveError` instead.
  virtual SolveReport solve(SystemRows& system, std::span<const Vec3> rhs, std::span<Vec3> solution,
                            double tolerance) = 0;

  /// Goes on with the last solve, which has converged, until the residual is `share` times what
  /// that left. It sets `change` to what must be added to that solution. A solver that cannot go on
  /// returns nothing, and is then asked to `solve` for the change.
  virtual std::optional<SolveReport> go_on(std::span<Vec3> /*change*/, double /*share*/) {
    return std::nullopt;
  }
};

}  // namespace weft
