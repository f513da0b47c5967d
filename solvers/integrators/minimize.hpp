#pragma once

#include "solvers/integrators/focusing.hpp"
#include "solvers/integrators/incremental_potential.hpp"
#include "solvers/linear/linear_solver.hpp"

namespace weft {

struct NewtonLimits {
  /// It has converged when no vertex's Newton move is longer than this, in metres, and the forces
  /// balance as well as `Balance` asks.
  double move;
  int iterations;
  /// In seconds.
  double step;
};

/// Collective. Projected Newton with a line search (Li et al. 2020), for a potential with inertia.
/// Improves `x`, first trying `goal`, which holds the targets of driven vertices and a guess at the
/// rest. Iterations narrow to where the moves are still long, but only one on the whole cloth can
/// end it.
StepResult minimize(IncrementalPotential& potential, LinearSolver& solver, Focusing& focusing,
                    VertexField& x, const VertexField& goal, const NewtonLimits& limits);

/// Collective. Finds a stable equilibrium near `x`, with driven vertices on their `targets`.
StepResult equilibrate(IncrementalPotential& potential, LinearSolver& solver, VertexField& x,
                       const VertexField& targets, const NewtonLimits& limits);

}  // namespace weft
