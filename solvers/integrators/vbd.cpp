#include "framework/core/registry.hpp"
#include "framework/model/schedule.hpp"
#include "solvers/integrators/colour_sweeps.hpp"
#include "solvers/integrators/corrected_move.hpp"
#include "solvers/integrators/descent.hpp"
#include "solvers/integrators/stable_step.hpp"

namespace weft {
namespace {

// The sweeps that it takes to converge, over the root of the ratio of a vertex's stiffness to its
// inertia.
constexpr double sweeps_per_root = 7;
constexpr double most_substeps = 1e4;

/// Vertex block descent (Chen, Liu, Yang and Yuksel 2024): implicit Euler's potential is lowered by
/// `ColourSweeps`. Contact is linearised once for a few sweeps, and they are one checked move. That
/// has a line search, unless the response confines each vertex's move.
class BlockDescent final : public Integrator {
 public:
  struct Options {
    int sweeps = 32, substeps = 0, contact_every = 5;
    double tolerance = 1e-4;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("sweeps", &Options::sweeps, at_least(1),
               "A small step ends after this many, converged or not.");
    schema.add("substeps", &Options::substeps, at_least(0),
               "Small steps to a step. With 0, there are as many as let those sweeps converge.");
    schema.add("contact_every", &Options::contact_every, at_least(1),
               "Contact is linearised, and the move is checked, once for this many sweeps.");
    schema.add(
        "tolerance", &Options::tolerance, at_least(0), "m/s",
        "Sweeps end sooner once the error that they leave in a step's velocity is below this.");
  }
  explicit BlockDescent(Options options) : options_(options) {}

  void attach(const Dynamics& dynamics) override {
    model_ = &dynamics.model;
    refuse_edge_unknowns(*model_, "vbd");
    potential_ = std::make_unique<IncrementalPotential>(dynamics);
    sweeps_.emplace(*potential_);
    squared_frequency_ = mean_squared_frequency(*model_);
    dynamics.pairs.expect_small_steps(small_step_count(Schedule(model_->scene.time).step()));
  }

  bool needs_matrix() const override { return false; }
  bool needs_colours() const override { return true; }

  StepResult advance(State& state, double dt) override {
    const int count = small_step_count(dt);
    const double start = state.time, h = dt / count;
    const double ratio = squared_frequency_ * h * h,
                 small_move = options_.tolerance / count * h / std::sqrt(1 + ratio);
    // This is Young's best over-relaxation for a Jacobi iteration that leaves ratio / (1 + ratio)
    // of the error. It falls on the elastic part alone, so a move that only inertia resists is
    // exact.
    stiffness_share_ = 0.5 + 1 / (1 + std::sqrt(1 + 2 * ratio));
    Response& response = potential_->dynamics().response;
    StepResult result;
    for (int k = 0; k < count && result.failure.empty(); ++k) {
      if (k > 0) response.end_step(state);
      state.time = start + k * h;
      if (count > 1) response.begin_step(state, h);
      const StepResult part =
          take_small_step(state, h, k + 1 == count ? start + dt : state.time + h, small_move);
      result.failure = part.failure;
      result.iterations += part.iterations;
      result.cuts += part.cuts;
    }
    state.time = start;
    return result;
  }

 private:
  /// A sweep passes an imbalance on only to the neighbours. What the whole cloth should do about it
  /// comes through at the rate of the inertia over the stiffness, which a short step raises.
  int small_step_count(double dt) const {
    if (options_.substeps > 0) return options_.substeps;
    const double needed = dt * std::sqrt(squared_frequency_) * sweeps_per_root / options_.sweeps;
    return static_cast<int>(std::clamp(std::ceil(needed), 1.0, most_substeps));
  }

  StepResult take_small_step(State& state, double dt, double end_time, double small_move) {
    const double slowing = 1 + dt * model_->scene.drag;
    const Vec3 fall = dt * dt / slowing * model_->gravity;
    const VertexField start = state.x;
    VertexField coasting(start.size()), goal(start.size());
    // How much of gravity something held back in the last step. The first guess expects as much.
    const std::span<double> held = state.field(*model_, "vbd.held", State::Domain::vertex, 1);
    for (std::size_t v = 0; v < start.size(); ++v) {
      coasting[v] = start[v] + dt / slowing * state.v[v];
      goal[v] = coasting[v] + (1 - held[v]) * fall;
    }
    potential_->begin({state, end_time, 1 / dt, {{1, start}}}, slowing / (dt * dt), coasting);
    model_->set_targets(end_time, goal);
    StepResult result = descend(state.x, goal, small_move);
    for (std::size_t v = 0; v < start.size(); ++v) {
      state.v[v] = (state.x[v] - start[v]) / dt;
      held[v] =
          squared_norm(fall) > 0
              ? 1 - std::clamp(dot(state.x[v] - coasting[v], fall) / squared_norm(fall), 0.0, 1.0)
              : 0;
    }
    model_->mesh.halo.update(held);
    return result;
  }

  StepResult descend(VertexField& x, const VertexField& goal, double small_move) {
    Descent descent(*potential_, x, goal);
    for (std::size_t v = 0; v < x.size(); ++v) descent.move()[v] = goal[v] - x[v];
    if (descent.line_search(true) == 0) return descent.result(descent.failure(), 0);
    for (int sweeps = 0, extra_moves = 0;;) {
      if (potential_->dynamics().interrupt.check())
        return descent.result("it was interrupted", sweeps);
      // Pins and obstacles that contact has held up go on first.
      const bool driving = descent.aim();
      if (driving && descent.line_search(true) == 0)
        return descent.result(descent.failure(), sweeps);
      descent.refresh();
      const int left = options_.sweeps - sweeps;
      sweeps += find_move(
          x, descent.move(),
          left > 0 ? std::min(left, options_.contact_every) : options_.contact_every, small_move);
      if (!is_finite(*model_, descent.move()))
        return descent.result("a move is not finite", sweeps);
      const bool is_small = descent.longest_move() <= small_move;
      if (potential_->dynamics().response.confine(x, descent.move())) {
        descent.take_move();
      } else {
        descent.line_search(false, 8);
      }
      const bool is_spent = sweeps >= options_.sweeps;
      if (!driving && (is_small || is_spent) && potential_->standing(x) == Limit::Standing::holds)
        return descent.result("", sweeps);
      if (is_spent && ++extra_moves > options_.sweeps + 10)
        return descent.result(
            driving ? "a pin or an obstacle did not reach its target" : past_limit, sweeps);
    }
  }

  /// Sweeps until one changes the move by no more than `small_move`, and returns their number.
  int find_move(const VertexField& x, VertexField& move, int most_sweeps, double small_move) {
    sweeps_->begin(x, stiffness_share_);
    int count = 1;
    while (sweeps_->sweep() > small_move && count < most_sweeps) ++count;
    std::ranges::copy(sweeps_->move(), move.begin());
    return count;
  }

  Options options_;
  const Model* model_ = nullptr;
  double squared_frequency_ = 0, stiffness_share_ = 1;
  std::unique_ptr<IncrementalPotential> potential_;
  std::optional<ColourSweeps> sweeps_;
};

const Registration<Integrator, BlockDescent> entry{
    "vbd",
    "Vertex block descent: no linear solve, but stiff cloth takes many small steps.",
    {.offers = {takes_forces, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
