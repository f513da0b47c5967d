#include <utility>

#include "framework/core/registry.hpp"
#include "framework/interfaces/hooks.hpp"
#include "framework/model/free_bodies.hpp"
#include "framework/model/schedule.hpp"
#include "framework/model/sudden_change.hpp"
#include "solvers/integrators/body_spin.hpp"
#include "solvers/integrators/impact.hpp"
#include "solvers/integrators/minimize.hpp"

namespace weft {
namespace {

// BDF2 is unstable if steps keep growing faster than this, so it then starts afresh.
constexpr double fastest_growth = 2.4;

class Newton final : public Integrator {
 public:
  struct Options {
    std::string scheme = "bdf2";
    double tolerance = 1e-2;
    int max_iterations = 300, load_steps = 3;
    Factory<LinearSolver> solver;
    Factory<Preconditioner> preconditioner;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("scheme", &Options::scheme, {"euler", "bdf2", "static"},
               "First order; second order, but for the steps of an impact; or an equilibrium at "
               "each step.");
    schema.add("tolerance", &Options::tolerance, above(0), "m/s",
               "Bound on each vertex's last Newton move, over the step.");
    schema.add("max_iterations", &Options::max_iterations, at_least(1),
               "A step that needs more is retried as two halves. One on part of the cloth counts "
               "an eighth, or on a fine mesh as little as its share of the vertices.");
    schema.add("load_steps", &Options::load_steps, between(1, 1e4),
               "In statics, the first step raises gravity and the loads in this many stages.");
    declare_solver(schema);
  }
  explicit Newton(Options options) : options_(std::move(options)) {}

  void attach(const Dynamics& dynamics) override {
    model_ = &dynamics.model;
    if (!has_inertia() && model_->scene.parallel.reproducible) {
      throw Refusal(
          model_->scene.file +
          ": parallel.reproducible: statics need a factorisation, whose bits depend on the "
          "rank count; turn this off, or change integrator.scheme");
    }
    potential_ = std::make_unique<IncrementalPotential>(dynamics);
    solver_ = std::make_unique<NewtonSystem>(dynamics.model, options_.solver(),
                                             options_.preconditioner());
    finder_ = std::make_unique<ActiveSetFinder>(dynamics.model);
  }
  bool has_inertia() const override { return options_.scheme != "static"; }
  bool damps_overshoots(const Model& model) const override {
    return has_inertia() && !is_small_cloth(model);
  }

  StepResult advance(State& state, double dt) override {
    const int before = solver_->iterations();
    StepResult result = has_inertia() ? move(state, dt) : settle(state, dt);
    result.solver_iterations = solver_->iterations() - before;
    return result;
  }

 private:
  StepResult move(State& state, double dt) {
    const VertexField x = state.x;
    if (options_.scheme == "euler") return solve(state, x, dt, 0, {});
    const std::span<Vec3> x_before = state.vectors(*model_, "bdf2.x"),
                          v_before = state.vectors(*model_, "bdf2.v");
    const double last_dt =
        std::exchange(state.field(*model_, "bdf2.step", State::Domain::run, 1)[0], dt);
    double& was_impact = state.field(*model_, "bdf2.impact", State::Domain::run, 1)[0];
    const std::span<double> pressed =
        state.field(*model_, "bdf2.pressed", State::Domain::vertex, 1);
    const std::vector<double>& loads = potential_->dynamics().linearization.loads;
    const VertexField v = state.v;
    const double ratio =
        !take_sudden_change(state) && dt <= fastest_growth * last_dt ? dt / last_dt : 0;

    StepResult result = solve(state, x, dt, was_impact > 0 ? 0 : ratio, {x_before, v_before});
    if (!result.failure.empty()) return result;
    was_impact =
        has_impact(*model_, {v_before, v, state.v, ratio}, pressed, loads, options_.tolerance) ? 1
                                                                                               : 0;
    if (was_impact > 0 && result.order == 2) {
      state.v = v;
      const StepResult first = result;
      result = solve(state, x, dt, 0, {}, true);
      result.iterations += first.iterations;
      result.cuts += first.cuts;
    }
    std::ranges::copy(x, x_before.begin());
    std::ranges::copy(v, v_before.begin());
    std::ranges::transform(loads, pressed.begin(), [](double load) { return load > 0 ? 1 : 0; });
    model_->mesh.halo.update(pressed);
    return result;
  }

  /// A step from the positions `x` and the state's velocities. BDF2 for a step r times the last is
  /// y = (1 + b) y_now - b y_before + h y', with b = r^2 / (1 + 2r) and h = dt (1 + r) / (1 + 2r).
  /// At r = 0 that is implicit Euler. If `is_second_try`, the state's positions are the first
  /// guess.
  StepResult solve(State& state, const VertexField& x, double dt, double r,
                   const BodySpin::Past& before, bool is_second_try = false) {
    const double b = r * r / (1 + 2 * r), h = dt * (1 + r) / (1 + 2 * r),
                 slowing = 1 + h * model_->scene.drag;
    StepStart start{state, state.time + dt, 1 / h, {{1 + b, x}}};
    if (b > 0) start.past.push_back({-b, before.x});
    VertexField goal(x.size());
    for (LocalIndex i = 0; i < std::ssize(x); ++i) {
      goal[i] = start.anchor(i) +
                h / slowing * (b > 0 ? (1 + b) * state.v[i] - b * before.v[i] : state.v[i]);
    }
    const BodySpin spin(*model_, {b, h, slowing}, {x, state.v}, before, goal);
    potential_->begin(start, slowing / (h * h), goal);
    if (is_second_try) {
      goal = state.x;
    } else {
      model_->set_targets(start.end_time, goal);
      if (model_->has_yielding()) carry_dents(state, start.end_time, goal);
      make_rigid(*model_, goal);
    }
    StepResult result = minimize(*potential_, *solver_, *finder_, state.x, goal,
                                 {options_.tolerance * dt, options_.max_iterations, dt});
    for (LocalIndex i = 0; i < std::ssize(x); ++i) state.v[i] = (state.x[i] - start.anchor(i)) / h;
    spin.finish(state.x, state.v);
    result.order = b > 0 ? 2 : 1;
    return result;
  }

  /// The first guess for an obstacle that yields is to keep its deviation.
  void carry_dents(const State& state, double end_time, VertexField& goal) const {
    VertexField before(goal.size());
    model_->set_yielding_targets(state.time, before);
    model_->set_yielding_targets(end_time, goal);
    for (LocalIndex v = 0; v < model_->first_obstacle_vertex(); ++v) {
      if (model_->object_of(v).yields()) goal[v] += state.x[v] - before[v];
    }
  }

  StepResult settle(State& state, double dt) {
    const double step = Schedule(model_->scene.time).step();
    const double from = std::min(1.0, state.time / step),
                 to = std::min(1.0, (state.time + dt) / step);
    const int stages = to > from + 1e-9 ? options_.load_steps : 1;
    StepResult result;
    for (int stage = 1; stage <= stages && result.failure.empty(); ++stage) {
      const double share = static_cast<double>(stage) / stages;
      const VertexField x = state.x;
      VertexField targets = x;
      const StepStart start{
          state, state.time + share * dt, 0, {{1, x}}, from + share * (to - from)};
      potential_->begin(start, 0, x);
      model_->set_targets(start.end_time, targets);
      const StepResult part =
          equilibrate(*potential_, *solver_, state.x, targets,
                      {options_.tolerance * step, options_.max_iterations, step});
      result.failure = part.failure;
      result.iterations += part.iterations;
      result.cuts += part.cuts;
      result.residual = part.residual;
    }
    std::ranges::fill(state.v, Vec3{});
    result.order = 0;
    return result;
  }

  Options options_;
  const Model* model_ = nullptr;
  std::unique_ptr<IncrementalPotential> potential_;
  std::unique_ptr<NewtonSystem> solver_;
  std::unique_ptr<ActiveSetFinder> finder_;
};

const Registration<Integrator, Newton> entry{
    "newton",
    "Minimises each implicit step's potential to a tolerance. The reference method.",
    {.offers = {takes_forces, Integrator::checks_moves, Integrator::moves_yielding_obstacles,
                Integrator::moves_free_bodies, Integrator::moves_other_objects}}};

}  // namespace
}  // namespace weft
