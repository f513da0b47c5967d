#include "solvers/integrators/minimize.hpp"

#include <fmt/format.h>

#include <utility>

#include "solvers/integrators/damper.hpp"
#include "solvers/integrators/descent.hpp"
#include "solvers/integrators/residual.hpp"

namespace weft {
namespace {

// For a move that may be the last on the whole cloth, the residual must fall by this much more.
constexpr double final_share = 0.2;
// Moves must come within this share of the limit. A fold that starts to buckle creeps at first, and
// at the limit itself some steps of a violent drape end 0.5 mm RMS from the tight solution.
constexpr double safety = 0.5;
// The active set is around moves longer than this share of that.
constexpr double seed_share = 0.5;
// Convergence is local once a closely solved move on the whole cloth is within the first of these
// multiples of the limit, unless a later move passes the second.
constexpr double local_factor = 3, upsetting_factor = 20;
// A smaller cloth is quick anyway, so it gets no local repairs, rough solves or soft Hessian. It
// gets no active set and no damper either, unless its obstacles bring the scene to this size.
constexpr VertexId fewest_to_economise = 1000;
constexpr int steered_halvings = 6;
// A vertex of a yielding body is solved for if it would move by this share of the limit on its own.
constexpr double dent_share = 0.02;

/// The share of the residual that a linear solve may leave, after a move at some speed. It is rough
/// down to the default tolerance, and then follows the moves down.
double residual_after(double speed) { return std::clamp(0.5 * std::sqrt(speed), 1e-3, 0.05); }

/// Fills in the descent's move, and returns its length, or nothing if the solver fails. A move no
/// longer than `final_move` is solved for more closely.
std::optional<double> find_move(const Linearization& system, const VertexField& x,
                                NewtonSystem& solver, Descent& descent, double tolerance,
                                double final_move) {
  if (!solver.solve(system, x, descent.move(), tolerance)) return std::nullopt;
  if (const double longest = descent.longest_move(); longest > final_move) return longest;
  if (!solver.refine(descent.move(), final_share)) return std::nullopt;
  return descent.longest_move();
}

void count_solve(const IncrementalPotential& potential, int iterations) {
  potential.count_work(Work::of_solver_iteration * static_cast<float>(iterations));
  bool is_idle = true;
  potential.active().for_each_run(0, potential.dynamics().model.owned_count(),
                                  [&](LocalIndex, LocalIndex) { is_idle = false; });
  if (is_idle) potential.dynamics().profile.work.idle_solver_iterations += iterations;
}

StepResult iterate(IncrementalPotential& potential, NewtonSystem& solver, ActiveSetFinder& finder,
                   VertexField& x, const VertexField& goal, const NewtonLimits& limits) {
  const Model& model = potential.dynamics().model;
  const bool is_small = is_small_cloth(model);
  const bool is_small_scene =
      model.mesh_vertex_count + model.vertex_count() - model.first_obstacle_vertex() <
      fewest_to_economise;
  Descent descent(potential, x, goal);
  if (!is_small) descent.allow_repairs();
  descent.aim_at_all();
  if (descent.line_search(true) == 0) return {descent.failure()};

  const double final_move = safety * limits.move,
               local_move = is_small_scene ? final_move : local_factor * limits.move;

  solver.begin_step(dent_share * final_move);
  Residual residual(model);
  Balance balance(limits.move / limits.step, is_small);
  Damper damper(model, seed_share * final_move, limits.step);
  int iteration = 0;
  double taken = 1;
  // Whether the last move on the whole cloth was small, and all since. Only the balance is then in
  // doubt.
  bool has_settled = false;
  // Whether each fold that still moves may converge by itself. That ends the step only if the
  // forces are then within their limit, since the residuals at the rims of active sets can still
  // fall.
  bool is_local = false;
  // How often the descent has come back from an active set to the whole cloth.
  int returns = 0;
  bool was_whole = true;
  const auto narrow = [&](bool heeds_residuals) {
    if (const std::optional<ActiveSet> next = finder.around(
            potential.active(), descent.move(), seed_share * final_move, residual.by_vertex(),
            heeds_residuals ? seed_share * balance.limit() : HUGE_VAL, solver,
            std::max(returns, is_local || has_settled ? 1 : 0)))
      descent.narrow(*next);
  };
  std::optional<double> longest = HUGE_VAL;
  const LongPhase phase("solving", [&] { return fmt::format("Newton iteration {}", iteration); });
  for (double spent = 0; spent < limits.iterations;) {
    descent.refresh();
    // A steered move cannot end the step, so one that is likely to is not steered.
    const bool is_ending = !is_small_scene && potential.active().is_whole && *longest <= final_move;
    Linearization& system = potential.linearize(x, 0, descent.came_from(), taken > 0 && !is_ending);
    damper.add_to(system);
    std::array worst{residual.measure_own(system), system.is_steered ? 1.0 : 0.0};
    if (potential.dynamics().interrupt.check(worst))
      return descent.result("it was interrupted", iteration);
    const double imbalance = worst[0];
    const bool driving = descent.aim(), whole = system.active.is_whole;
    if (!std::exchange(was_whole, whole) && whole) ++returns;
    const bool steered = worst[1] > 0;
    const bool may_end = whole && !driving && !steered;
    if (may_end && is_local && *longest <= final_move && imbalance <= balance.limit() &&
        potential.standing(x) == Limit::Standing::holds)
      return descent.success(iteration, imbalance);
    if (may_end && has_settled && potential.standing(x) == Limit::Standing::holds) {
      if (balance.is_enough(imbalance, true)) return descent.success(iteration, imbalance);
      solver.look_at(system, x);
      narrow(true);
      if (!potential.active().is_whole) continue;
    }
    ++iteration;
    spent += whole ? 1 : finder.iteration_cost();
    {
      const auto timer = potential.dynamics().profile.time(Phase::solve);
      const int before = solver.iterations();
      longest = find_move(system, x, solver, descent,
                          residual_after(is_small ? 0 : *longest / limits.step),
                          may_end ? (is_local ? final_move : local_move) : -1);
      count_solve(potential, solver.iterations() - before);
    }
    if (!longest) return solver.blame(descent.result("", iteration));
    if (!driving && !is_small_scene) damper.note(descent.move(), system.active);
    // Driven vertices do work, so the energy may rise until they have arrived. A steered move may
    // lead uphill, and is not worth a long search.
    taken = steered ? descent.line_search(driving, steered_halvings) : descent.line_search(driving);

    const bool small = *longest <= final_move, balanced = balance.is_enough(imbalance, small);
    const Limit::Standing standing = small ? potential.standing(x) : Limit::Standing::holds;
    if (standing == Limit::Standing::overpowered) return descent.result(past_limit, iteration);
    // If not even a small move lowers the energy, it has reached its round-off.
    if (may_end && small && (balanced || taken == 0) && standing == Limit::Standing::holds)
      return descent.success(iteration, imbalance);
    has_settled = small && (may_end || has_settled) && taken > 0 && !is_small_scene;
    is_local =
        taken > 0 && !is_small_scene &&
        (is_local ? *longest <= upsetting_factor * limits.move : may_end && *longest <= local_move);
    if (steered && (taken == 0 || (small && balanced))) continue;
    if (whole && taken == 0 && !small) return descent.result(descent.failure(), iteration);

    if (is_small_scene || driving || taken == 0 || (small && balanced) || (has_settled && whole)) {
      descent.narrow({});
    } else {
      // Long moves leave a residual at the rim of the active set. Following that would keep the set
      // large, while the next iteration on the whole cloth removes it at once.
      narrow(small);
    }
  }
  return descent.result("Newton's method did not converge", iteration);
}

}  // namespace

bool is_small_cloth(const Model& model) {
  return model.simulated_vertex_count < fewest_to_economise;
}

StepResult minimize(IncrementalPotential& potential, NewtonSystem& solver, ActiveSetFinder& finder,
                    VertexField& x, const VertexField& goal, const NewtonLimits& limits) {
  StepResult result = iterate(potential, solver, finder, x, goal, limits);
  potential.narrow({});
  return result;
}

}  // namespace weft
