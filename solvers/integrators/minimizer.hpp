#pragma once

#include <optional>

#include "solvers/integrators/incremental_potential.hpp"
#include "solvers/linear/linear_solver.hpp"

namespace weft {

/// Projected Newton with a line search, along moves that the response has checked (Li et al. 2020).
/// Driven vertices reach their targets inside the solve.
class Minimizer {
 public:
  struct Limits {
    /// It has converged when no vertex's Newton move is longer than this, in metres.
    double move;
    int iterations;
  };

  /// Collective.
  explicit Minimizer(const Dynamics& dynamics) : dynamics_(dynamics), solver_(dynamics.model) {}

  /// Collective. Improves `x`, first trying `goal`, which holds the targets of driven vertices and
  /// a guess at the rest.
  StepResult minimize(const IncrementalPotential& potential, VertexField& x,
                      const VertexField& goal, const Limits& limits);

 private:
  /// Sets `trial_`. A whole move puts driven vertices exactly on their targets.
  void try_move(const VertexField& x, const VertexField& goal, double fraction);
  /// Halves `fraction` until the energy is below `ceiling`, and then moves `x` and returns the
  /// energy.
  std::optional<double> search(const IncrementalPotential& potential, VertexField& x,
                               const VertexField& goal, double fraction, double ceiling);
  /// Sets the move to what is left for driven vertices, and says whether anything is.
  bool aim(const VertexField& x, const VertexField& goal);
  double longest_move() const;

  Dynamics dynamics_;
  LinearSolver solver_;
  VertexField move_, trial_;
};

}  // namespace weft
