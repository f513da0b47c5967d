#pragma once

#include "solvers/integrators/incremental_potential.hpp"
#include "solvers/linear/linear_solver.hpp"

namespace weft {

struct NewtonLimits {
  /// It has converged when no vertex's Newton move is longer than this, in metres.
  double move;
  int iterations;
};

/// Collective. Projected Newton with a line search (Li et al. 2020), for a potential with inertia.
/// Improves `x`, first trying `goal`, which holds the targets of driven vertices and a guess at the
/// rest.
StepResult minimize(const IncrementalPotential& potential, LinearSolver& solver, VertexField& x,
                    const VertexField& goal, const NewtonLimits& limits);

/// Collective. Finds a stable equilibrium near `x`, with driven vertices on their `targets`.
StepResult equilibrate(const IncrementalPotential& potential, LinearSolver& solver, VertexField& x,
                       const VertexField& targets, const NewtonLimits& limits);

}  // namespace weft
