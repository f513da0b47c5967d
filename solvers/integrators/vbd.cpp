#include "framework/core/registry.hpp"
#include "framework/model/colouring.hpp"
#include "solvers/integrators/corrected_move.hpp"
#include "solvers/integrators/descent.hpp"

namespace weft {
namespace {

/// Vertex block descent (Chen, Liu, Yang and Yuksel 2024): implicit Euler's potential is lowered by
/// a Newton move of each vertex alone, colour by colour. Vertices of one colour that bending or
/// contact couples move at once, under a common line search.
class BlockDescent final : public Integrator {
 public:
  struct Options {
    int sweeps = 50;
    double tolerance = 1e-4;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("sweeps", &Options::sweeps, at_least(1),
               "A step ends after this many, converged or not.");
    schema.add("tolerance", &Options::tolerance, at_least(0), "m/s",
               "It ends sooner once no move of a sweep, over the step, is above this.");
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
  }

  StepResult advance(State& state, double dt) override {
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
    potential_->begin({state, state.time + dt, 1 / dt, {{1, start}}}, slowing / (dt * dt),
                      coasting);
    model_->set_targets(state.time + dt, goal);
    StepResult result = descend(state.x, goal, options_.tolerance * dt);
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

 private:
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
      if (!driving && (longest <= small_move || sweep >= options_.sweeps))
        return descent.result("", sweep);
      if (sweep >= 2 * options_.sweeps + 10)
        return descent.result("a pin or an obstacle did not reach its target", sweep);
    }
  }

  /// Returns the longest move that was tried.
  double move_colour(const Focus& colour, const VertexField& x, Descent& descent) {
    potential_->narrow(colour);
    descent.remeasure();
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
  std::unique_ptr<IncrementalPotential> potential_;
  /// For each colour, its free vertices.
  std::vector<std::vector<std::uint8_t>> flags_;
};

const Registration<Integrator, BlockDescent> entry{
    "vbd",
    "Vertex block descent: no linear solve, but stiff cloth needs short steps.",
    {.offers = {takes_forces, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
