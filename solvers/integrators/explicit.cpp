#include "framework/core/registry.hpp"
#include "framework/interfaces/limit.hpp"
#include "framework/model/schedule.hpp"
#include "solvers/integrators/corrected_move.hpp"
#include "solvers/integrators/stable_step.hpp"

namespace weft {
namespace {

constexpr double shortest_step = 1e-9, most_strain_change = 0.01, growth = 1.2;
constexpr int calm_steps_to_grow = 10;

/// Symplectic Euler in many small steps, each within the limit of stability. One that changes too
/// much is taken again at half the length.
class Explicit final : public Integrator {
 public:
  struct Options {
    double max_move = 0.5;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("max_move", &Options::max_move, above(0), "",
               "How far a vertex may go in a small step, over the range of contact.");
  }
  explicit Explicit(Options options) : options_(options) {}

  void attach(const Dynamics& dynamics) override {
    refuse_edge_unknowns(dynamics.model, "explicit");
    dynamics_ = std::make_unique<Dynamics>(dynamics);
    longest_ = std::min(stable_step(dynamics.model), Schedule(dynamics.model.scene.time).step());
    dynamics.pairs.expect_small_steps(Schedule(dynamics.model.scene.time).step() / longest_);
    for (const Triangle& t : dynamics.model.mesh.triangles) {
      for (int k = 0; k < 3; ++k) {
        if (t.leads(k))
          edges_.push_back({t.vertices[k], t.vertices[(k + 1) % 3],
                            most_strain_change * norm(t.rest[k] - t.rest[(k + 1) % 3])});
      }
    }
  }

  bool needs_matrix() const override { return false; }

  StepResult advance(State& state, double dt) override {
    const double start = state.time, end = start + dt;
    dynamics_->response.begin_step(state, pace(state)[0]);
    StepResult result;
    while (result.failure.empty() && state.time < end) {
      ++result.iterations;
      result.failure =
          dynamics_->interrupt.check() ? "it was interrupted" : take_small_step(state, end);
    }
    state.time = start;
    return result;
  }

 private:
  struct Edge {
    LocalIndex a, b;  /// Of its length, in one small step.
    double most_change;
  };

  /// The length that the next small step should have, and how many calm ones have had it.
  std::span<double> pace(State& state) const {
    const std::span<double> values =
        state.field(dynamics_->model, "explicit.pace", State::Domain::run, 2);
    values[0] = values[0] > 0 ? std::min(values[0], longest_) : longest_;
    return values;
  }

  static VertexField drifted(VertexField x, const VertexField& velocities, double dt) {
    for (std::size_t v = 0; v < x.size(); ++v) x[v] += dt * velocities[v];
    return x;
  }

  std::string take_small_step(State& state, double end) {
    const Model& model = dynamics_->model;
    double wanted = pace(state)[0], calm = pace(state)[1];
    const auto [forces, contact_frequency] = forces_on(state, wanted);
    wanted = std::min(wanted, longest_ / std::hypot(1, contact_frequency * longest_ / 1.6));
    const State before = state;
    for (; wanted >= shortest_step; wanted /= 2, calm = 0, state = before) {
      // Equal steps to the end, since a sliver would upset the responses.
      const double left = std::ceil((end - before.time) / wanted - 1e-9),
                   dt = (end - before.time) / std::max(1.0, left);
      const double next = left <= 1 ? end : before.time + dt;
      dynamics_->response.begin_step(state, dt);
      for (LocalIndex v = 0; v < model.owned_count(); ++v) {
        if (!model.is_driven(v))
          state.v[v] = (state.v[v] + dt * (forces[v] / model.mass[v] + model.gravity)) /
                       (1 + dt * model.scene.drag);
      }
      if (!is_finite(model, state)) return blown_up;
      move_with_corrections(*dynamics_, state, dt, next);
      // A correction of positions would not shrink with the step, so it does not count.
      if (model.comm.any(!is_gentle(before.x, drifted(before.x, state.v, dt)))) continue;
      dynamics_->response.end_step(state);
      state.time = next;
      const bool grows = ++calm == calm_steps_to_grow;
      std::ranges::copy(std::array{grows ? growth * wanted : wanted, grows ? 0 : calm},
                        pace(state).begin());
      return "";
    }
    return "the explicit step fell below 1e-09 s";
  }

  /// Viscous ones come from the velocities, as a change over the time `dt`. With them comes a bound
  /// on the frequency of what comes and goes: the springs of contact, and the strain limit.
  std::pair<VertexField, double> forces_on(State& state, double dt) const {
    const auto timer = dynamics_->profile.time(Phase::elasticity);
    const VertexField earlier = drifted(state.x, state.v, -dt);
    Linearization& sum = dynamics_->linearization;
    sum.clear({}, Wanted::gradient);
    double frequency = 0;
    for (const auto& energy : dynamics_->energies) {
      energy->begin_step({state, state.time, 1 / dt, {{1, earlier}}});
      const bool is_limit = dynamic_cast<const Limit*>(energy.get()) != nullptr;
      sum.wanted = is_limit ? Wanted::diagonal : Wanted::gradient;
      if (is_limit) sum.elastic.zero_rows(0, sum.elastic.rows());
      energy->linearize(state.x, sum);
      if (is_limit)
        frequency = std::max(frequency, highest_frequency(dynamics_->model, sum.elastic));
    }
    for (Energy* energy : dynamics_->response.energies()) {
      sum.couplings.clear();
      energy->linearize(state.x, sum);
      // Friction is stiff while it sticks, but its force is bounded, so it can only chatter.
      if (energy->name() != "friction")
        frequency = std::hypot(frequency, highest_frequency(dynamics_->model, sum.couplings));
    }
    for (float& work : dynamics_->profile.work.elastic) work += Work::of_iteration;
    VertexField forces = sum.gradient;
    for (Vec3& force : forces) force = -force;
    return {std::move(forces), frequency};
  }

  bool is_gentle(const VertexField& from, const VertexField& to) const {
    const Model& model = dynamics_->model;
    const double furthest = dynamics_->response.needs_clean_start()
                                ? options_.max_move * model.scene.collision.range()
                                : HUGE_VAL;
    for (LocalIndex v = 0; v < model.owned_count(); ++v) {
      if (!(norm(to[v] - from[v]) < furthest)) return false;
    }
    return std::ranges::none_of(edges_, [&](const Edge& edge) {
      const auto [a, b, most_change] = edge;
      // The length changes by no more than the edge does as a vector, which is quicker to test.
      return squared_norm(to[a] - to[b] - (from[a] - from[b])) > most_change * most_change &&
             std::abs(norm(to[a] - to[b]) - norm(from[a] - from[b])) > most_change;
    });
  }

  Options options_;
  std::unique_ptr<Dynamics> dynamics_;
  double longest_ = 0;
  std::vector<Edge> edges_;
};

const Registration<Integrator, Explicit> entry{
    "explicit",
    "Many small steps, of a length that it finds itself. No linear solve, and no damping of its "
    "own.",
    {.offers = {takes_forces, takes_corrections}}};

}  // namespace
}  // namespace weft
