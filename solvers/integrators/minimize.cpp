#include "solvers/integrators/minimize.hpp"

#include "solvers/integrators/descent.hpp"

namespace weft {
namespace {

constexpr double solver_tolerance = 1e-2;

}  // namespace

StepResult minimize(const IncrementalPotential& potential, LinearSolver& solver, VertexField& x,
                    const VertexField& goal, const NewtonLimits& limits) {
  Descent descent(potential, x, goal);
  for (std::size_t i = 0; i < x.size(); ++i) descent.move()[i] = goal[i] - x[i];
  if (descent.take(true) == 0) return {descent.failure()};

  for (int iteration = 1; iteration <= limits.iterations; ++iteration) {
    const Linearization& system = potential.linearize(x, 0, descent.came_from());
    const bool driving = descent.aim();
    {
      const auto timer = potential.dynamics().profile.time(Phase::solve);
      if (!solver.solve(system, descent.move(), solver_tolerance))
        return {"the linear solver failed", iteration};
    }
    const bool converged = !driving && descent.longest_move() <= limits.move;
    // Driven vertices do work, so the energy may rise until they have arrived.
    const bool moved = descent.take(driving) > 0;
    if (converged) return {"", iteration};
    if (!moved) return {descent.failure(), iteration};
  }
  return {"Newton's method did not converge", limits.iterations};
}

}  // namespace weft
