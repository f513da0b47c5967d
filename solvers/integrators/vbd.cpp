#include "framework/core/registry.hpp"
#include "framework/model/colouring.hpp"
#include "solvers/integrators/corrected_move.hpp"
#include "solvers/integrators/descent.hpp"
#include "solvers/integrators/stable_step.hpp"

namespace weft {
namespace {

// The sweeps that it takes to converge, over the ratio of a vertex's stiffness to its inertia.
constexpr double sweeps_per_ratio = 2.5;
constexpr double most_substeps = 1e4;

/// Vertex block descent (Chen, Liu, Yang and Yuksel 2024): implicit Euler's potential is lowered by
/// a Newton move of each vertex alone, colour by colour. Vertices of one colour that bending or
/// contact couples move at once, under a common line search.
class BlockDescent final : public Integrator {
 public:
  struct Options {
    int sweeps = 50, substeps = 0;
    double tolerance = 1e-4;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("sweeps", &Options::sweeps, at_least(1),
               "A small step ends after this many, converged or not.");
    schema.add("substeps", &Options::substeps, at_least(0),
               "Small steps to a step. With 0, there are as many as let those sweeps converge.");
    schema.add(
        "tolerance", &Options::tolerance, at_least(0), "m/s",
        "Sweeps end sooner once the error that they leave in a step's velocity is below this.");
  }
  explicit BlockDescent(Options options) : options_(options) {}

  void attach(const Dynamics& dynamics) override {
    model_ = &dynamics.model;
    refuse_edge_unknowns(*model_, "vbd");
    potential_ = std::make_unique<IncrementalPotential>(dynamics);
    const auto [colours, count] = colour_vertices(*model_);
    flags_.assign(count, std::vector<std::uint8_t>(model_->vertex_count()));
    for (LocalIndex v = 0; v < std::ssize(colours); ++v)
      flags_[colours[v]][v] = model_->is_driven(v) ? 0 : 1;
    squared_frequency_ = mean_squared_frequency(*model_);
  }

  /// A sweep passes an imbalance on only to the neighbours. What the whole cloth should do about it
  /// comes through at the rate of the inertia over the stiffness, which a short step raises.
  StepResult advance(State& state, double dt) override {
    const double needed = dt * std::sqrt(squared_frequency_ * sweeps_per_ratio / options_.sweeps);
    const int count = options_.substeps > 0
                          ? options_.substeps
                          : static_cast<int>(std::clamp(std::ceil(needed), 1.0, most_substeps));
    const double start = state.time, h = dt / count;
    const double small_move = options_.tolerance / count * h / (1 + squared_frequency_ * h * h);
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
  StepResult take_small_step(State& state, double dt, double end_time, double small_move) {
    const double slowing = 1 + dt * model_->scene.drag;
    const Vec3 fall = dt * dt / slowing * model_->scene.gravity;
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
    potential_->narrow({});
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
    if (descent.take(true) == 0) return descent.result(descent.failure(), 0);
    for (int sweep = 1;; ++sweep) {
      if (potential_->dynamics().interrupt.check())
        return descent.result("it was interrupted", sweep);
      // Pins and obstacles that contact has held up go on first.
      const bool driving = descent.aim();
      if (driving) {
        potential_->narrow({});
        if (descent.take(true) == 0) return descent.result(descent.failure(), sweep);
      }
      double longest = 0;
      for (const std::vector<std::uint8_t>& colour : flags_)
        longest = std::max(longest, move_colour({false, colour}, x, descent));
      if (!driving && (longest <= small_move || sweep >= options_.sweeps)) {
        potential_->narrow({});
        if (potential_->standing(x) == Limit::Standing::holds) return descent.result("", sweep);
      }
      if (sweep >= 2 * options_.sweeps + 10)
        return descent.result(
            driving ? "a pin or an obstacle did not reach its target" : past_limit, sweep);
    }
  }

  /// Returns the longest move that was tried.
  double move_colour(const Focus& colour, const VertexField& x, Descent& descent) {
    descent.narrow(colour);
    descent.refresh();
    Linearization& system = potential_->linearize(x, 0, {});
    {
      const auto timer = potential_->dynamics().profile.time(Phase::solve);
      for (const auto& [vertices, weights, stiffness] : system.couplings) {
        for (int k = 0; k < 4; ++k) {
          if (model_->mesh.owns(vertices[k]))
            system.elastic.diagonal(vertices[k]) += weights[k] * weights[k] * stiffness;
        }
      }
      std::ranges::fill(descent.move(), Vec3{});
      for (LocalIndex v = 0; v < model_->owned_count(); ++v) {
        if (colour.has(v))
          descent.move()[v] = -(inverse(system.elastic.diagonal(v)) * system.gradient[v]);
      }
      model_->mesh.halo.update(descent.move());
    }
    descent.take(false, 8);
    return descent.longest_move();
  }

  Options options_;
  const Model* model_ = nullptr;
  double squared_frequency_ = 0;
  std::unique_ptr<IncrementalPotential> potential_;
  /// For each colour, its free vertices.
  std::vector<std::vector<std::uint8_t>> flags_;
};

const Registration<Integrator, BlockDescent> entry{
    "vbd",
    "Vertex block descent: no linear solve, but stiff cloth takes many small steps.",
    {.offers = {takes_forces, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
