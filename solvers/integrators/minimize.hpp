#pragma once

#include "solvers/integrators/active_set_finder.hpp"
#include "solvers/integrators/incremental_potential.hpp"
#include "solvers/integrators/newton_system.hpp"

namespace weft {

struct NewtonLimits {
  /// It has converged when no vertex's last Newton move is longer than this, in metres, and the
  /// forces balance as well as `Balance` asks.
  double move;
  int iterations;
  /// The length of the time step, in seconds.
  double step;
};

/// Whether a cloth is so small that `minimize` makes no economies on it, since it is quick anyway.
bool is_small_cloth(const Model& model);

/// Collective. Projected Newton with a line search (Li et al. 2020), for a potential with inertia.
/// Improves `x`, first trying `goal`, which holds the targets of driven vertices and a guess at the
/// rest. Iterations narrow to where the moves are still long. Once one on the whole cloth is nearly
/// within the limit, each fold that still moves converges by itself.
StepResult minimize(IncrementalPotential& potential, NewtonSystem& solver, ActiveSetFinder& finder,
                    VertexField& x, const VertexField& goal, const NewtonLimits& limits);

/// Collective. Finds a stable equilibrium near `x`, with driven vertices on their `targets`.
StepResult equilibrate(IncrementalPotential& potential, NewtonSystem& solver, VertexField& x,
                       const VertexField& targets, const NewtonLimits& limits);

}  // namespace weft
