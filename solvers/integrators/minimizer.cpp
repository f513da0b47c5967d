#include "solvers/integrators/minimizer.hpp"

namespace weft {
namespace {

constexpr int most_halvings = 30;
// The energy is a long sum, so differences below this share of it mean nothing.
constexpr double energy_noise = 1e-13;
constexpr double solver_tolerance = 1e-2;

}  // namespace

StepResult Minimizer::minimize(const IncrementalPotential& potential, VertexField& x,
                               const VertexField& goal, const Limits& limits) {
  StepResult result;
  const int solved_before = solver_.iterations();
  const auto finish = [&](const char* failure) {
    result.failure = failure;
    result.solver_iterations = solver_.iterations() - solved_before;
    return result;
  };
  move_.resize(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) move_[i] = goal[i] - x[i];
  std::optional<double> energy =
      search(potential, x, goal, dynamics_.response.bound(x, move_).fraction, HUGE_VAL);

  while (energy && result.iterations < limits.iterations) {
    ++result.iterations;
    const Linearization& system = potential.linearize(x);
    const bool driving = aim(x, goal);
    {
      const auto timer = dynamics_.profile.time(Phase::solve);
      if (!solver_.solve(system, move_, solver_tolerance))
        return finish("the linear solver failed");
    }
    const bool converged = !driving && longest_move() <= limits.move;
    const MoveBound bound = dynamics_.response.bound(x, move_);
    if (bound.jammed) return finish("a contact is jammed shut");
    // Driven vertices do work, so the energy may rise until they have arrived.
    energy = search(potential, x, goal, bound.fraction,
                    driving ? HUGE_VAL : *energy + energy_noise * std::abs(*energy));
    if (converged) return finish("");
  }
  return finish(energy ? "Newton's method did not converge" : "no move lowered the energy");
}

void Minimizer::try_move(const VertexField& x, const VertexField& goal, double fraction) {
  trial_.resize(x.size());
  for (LocalIndex i = 0; i < std::ssize(x); ++i) {
    trial_[i] =
        fraction == 1 && dynamics_.model.is_driven(i) ? goal[i] : x[i] + fraction * move_[i];
  }
  dynamics_.model.mesh.halo.update(trial_);
}

std::optional<double> Minimizer::search(const IncrementalPotential& potential, VertexField& x,
                                        const VertexField& goal, double fraction, double ceiling) {
  for (int halvings = 0; halvings <= most_halvings; ++halvings) {
    try_move(x, goal, std::ldexp(fraction, -halvings));
    const double energy = potential.value(trial_);
    if (!std::isfinite(energy) || energy > ceiling) continue;
    x.swap(trial_);
    return energy;
  }
  return std::nullopt;
}

bool Minimizer::aim(const VertexField& x, const VertexField& goal) {
  bool driving = false;
  for (LocalIndex i = 0; i < std::ssize(x); ++i) {
    move_[i] = dynamics_.model.is_driven(i) ? goal[i] - x[i] : Vec3{};
    driving |= move_[i] != Vec3{};
  }
  return dynamics_.model.comm.any(driving);
}

double Minimizer::longest_move() const {
  double longest2 = 0;
  for (LocalIndex i = 0; i < dynamics_.model.owned_count(); ++i)
    longest2 = std::max(longest2, squared_norm(move_[i]));
  return std::sqrt(dynamics_.model.comm.max(longest2));
}

}  // namespace weft
