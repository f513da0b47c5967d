#include "framework/core/registry.hpp"
#include "framework/model/colouring.hpp"
#include "framework/model/system_rows.hpp"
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
/// a Newton move of each vertex alone, colour by colour. The moves are over-relaxed. Contact is
/// linearised once for each sweep, and the sweep as a whole is one checked move. It has a line
/// search, unless the response confines each vertex's move.
class BlockDescent final : public Integrator {
 public:
  struct Options {
    int sweeps = 32, substeps = 0;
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
    colour_of_ = colours;
    colours_.resize(count);
    for (LocalIndex v = 0; v < model_->owned_count(); ++v) {
      if (!model_->is_driven(v)) colours_[colours[v]].push_back(v);
    }
    rows_.emplace(*model_);
    elastic_.emplace(dynamics.linearization);
    squared_frequency_ = mean_squared_frequency(*model_);
  }

  bool needs_matrix() const override { return false; }

  /// A sweep passes an imbalance on only to the neighbours. What the whole cloth should do about it
  /// comes through at the rate of the inertia over the stiffness, which a short step raises.
  StepResult advance(State& state, double dt) override {
    const double needed = dt * std::sqrt(squared_frequency_) * sweeps_per_root / options_.sweeps;
    const int count = options_.substeps > 0
                          ? options_.substeps
                          : static_cast<int>(std::clamp(std::ceil(needed), 1.0, most_substeps));
    const double start = state.time, h = dt / count;
    const double ratio = squared_frequency_ * h * h,
                 small_move = options_.tolerance / count * h / std::sqrt(1 + ratio);
    // Young's best factor, for a Jacobi iteration that leaves ratio / (1 + ratio) of the error.
    relaxation_ = 2 / (1 + std::sqrt(1 + 2 * ratio) / (1 + ratio));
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
    for (int sweep = 1;; ++sweep) {
      if (potential_->dynamics().interrupt.check())
        return descent.result("it was interrupted", sweep);
      // Pins and obstacles that contact has held up go on first.
      const bool driving = descent.aim();
      if (driving && descent.line_search(true) == 0)
        return descent.result(descent.failure(), sweep);
      descent.refresh();
      sweep_colours(x, descent.move());
      const bool is_confined = potential_->dynamics().response.confine(x, descent.move());
      const double longest = descent.longest_move();
      if (!is_finite(*model_, descent.move())) return descent.result("a move is not finite", sweep);
      is_confined ? descent.take_move() : descent.line_search(false, 8);
      if (!driving && (longest <= small_move || sweep >= options_.sweeps) &&
          potential_->standing(x) == Limit::Standing::holds)
        return descent.result("", sweep);
      if (sweep >= 2 * options_.sweeps + 10)
        return descent.result(
            driving ? "a pin or an obstacle did not reach its target" : past_limit, sweep);
    }
  }

  /// Returns the gradient of the energies, without inertia and contact.
  const VertexField& elastic_gradient(const VertexField& x) {
    const auto timer = potential_->dynamics().profile.time(Phase::elasticity);
    elastic_->clear({}, Wanted::gradient);
    for (const auto& energy : potential_->dynamics().energies) energy->linearize(x, *elastic_);
    return elastic_->gradient;
  }

  /// Returns the stiffness that each owned vertex's move goes by. Contact may couple vertices of
  /// one
  /// colour, which move at once, so it is not over-relaxed, and each bears its stiffness for them
  /// all.
  std::vector<Mat3> blocks_of(const Linearization& system) {
    std::vector<Mat3> blocks(model_->owned_count());
    for (LocalIndex v = 0; v < model_->owned_count(); ++v)
      blocks[v] = 1 / relaxation_ * system.elastic[system.elastic.row_start(v)];
    colour_of_.resize(model_->first_obstacle_vertex());
    colour_of_.resize(rows_->column_count(), -1);
    rows_->halo().update(colour_of_);
    for (const auto& [vertices, weights, stiffness] : system.couplings) {
      for (int k = 0; k < 4; ++k) {
        if (!model_->mesh.owns(vertices[k])) continue;
        double together = 0;
        for (int j = 0; j < 4; ++j)
          together += colour_of_[vertices[j]] == colour_of_[vertices[k]] ? std::abs(weights[j]) : 0;
        blocks[vertices[k]] += std::abs(weights[k]) * together * stiffness;
      }
    }
    return blocks;
  }

  /// Sets `move` to one sweep from `x`. Each colour sees the forces that those before it have left.
  void sweep_colours(const VertexField& x, VertexField& move) {
    const Linearization& system = potential_->linearize(x, 0, {}, false, Wanted::diagonal);
    const auto timer = potential_->dynamics().profile.time(Phase::solve);
    rows_->index(system);
    const std::vector<Mat3> blocks = blocks_of(system);
    const VertexField at_start = elastic_gradient(x);
    VertexField moved = x, force(at_start.size());
    move.assign(rows_->column_count(), {});
    for (const std::vector<LocalIndex>& colour : colours_) {
      const VertexField& now = &colour == colours_.data() ? at_start : elastic_gradient(moved);
      for (const LocalIndex v : colour) force[v] = at_start[v] - now[v] - system.gradient[v];
      for (const LocalIndex v : colour) force[v] -= rows_->contact_product(v, move);
      for (const LocalIndex v : colour) move[v] = inverse(blocks[v]) * force[v];
      rows_->halo().update(move);
      for (std::size_t v = 0; v < x.size(); ++v) moved[v] = x[v] + move[v];
    }
    move.resize(x.size());
  }

  Options options_;
  const Model* model_ = nullptr;
  double squared_frequency_ = 0, relaxation_ = 1;
  std::unique_ptr<IncrementalPotential> potential_;
  std::optional<SystemRows> rows_;
  std::optional<Linearization> elastic_;
  /// For each colour, its free vertices that this rank owns.
  std::vector<std::vector<LocalIndex>> colours_;
  std::vector<std::int32_t> colour_of_;
};

const Registration<Integrator, BlockDescent> entry{
    "vbd",
    "Vertex block descent: no linear solve, but stiff cloth takes many small steps.",
    {.offers = {takes_forces, Integrator::checks_moves}}};

}  // namespace
}  // namespace weft
