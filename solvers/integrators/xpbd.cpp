#include "framework/core/registry.hpp"
#include "framework/interfaces/projection.hpp"
#include "solvers/integrators/corrected_move.hpp"

namespace weft {
namespace {

/// Presents the constraints that an energy lists at some positions.
class ListedConstraints final : public BatchedConstraints {
 public:
  ListedConstraints(ConstraintForm& form, std::span<const Vec3> x) {
    form.list_constraints(x, list_);
  }

  void count_constraints(std::span<const Vec3> /*x*/, std::span<double> counts) override {
    for (const Constraint& constraint : list_) {
      for (const LocalIndex v : std::span(constraint.vertices).first(constraint.size)) {
        if (v != no_index) ++counts[v];
      }
    }
  }
  void project(std::span<const Vec3> /*x*/, Projection& projection) override {
    for (const Constraint& constraint : list_) projection.project(constraint);
  }

 private:
  std::vector<Constraint> list_;
};

/// Extended position-based dynamics in small steps, with one projection of each compliant
/// constraint in each (Macklin et al. 2019). The energies take turns, each with one `Projection`.
class Xpbd final : public Integrator {
 public:
  struct Options {
    int substeps = 20;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("substeps", &Options::substeps, at_least(1),
               "Small steps to a step. With too few, the cloth is softer than its fabric.");
  }
  explicit Xpbd(Options options) : options_(options) {}

  void attach(const Dynamics& dynamics) override {
    refuse_edge_unknowns(dynamics.model, "xpbd");
    dynamics_ = std::make_unique<Dynamics>(dynamics);
    dynamics.pairs.expect_small_steps(options_.substeps);
    for (LocalIndex v = 0; v < dynamics.model.owned_count(); ++v)
      inverse_masses_.push_back(dynamics.model.is_driven(v) ? 0 : 1 / dynamics.model.mass[v]);
  }

  bool needs_matrix() const override { return false; }

  StepResult advance(State& state, double dt) override {
    const double start = state.time, h = dt / options_.substeps;
    StepResult result;
    while (result.failure.empty() && result.iterations < options_.substeps) {
      state.time = start + h * result.iterations++;
      result.failure =
          dynamics_->interrupt.check()
              ? "it was interrupted"
              : take_small_step(
                    state, h, result.iterations == options_.substeps ? start + dt : state.time + h);
    }
    state.time = start;
    return result;
  }

 private:
  std::string take_small_step(State& state, double h, double end_time) {
    const Model& model = dynamics_->model;
    const auto timer = dynamics_->profile.time(Phase::elasticity);
    dynamics_->response.begin_step(state, h);
    const double slowing = 1 + h * model.scene.drag, reach = h * h / slowing;
    VertexField x = state.x;
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      x[v] += h / slowing * state.v[v] + reach * model.gravity;
    model.set_targets(end_time, x);
    model.mesh.halo.update(x);

    Linearization& others = dynamics_->linearization;
    others.clear({}, Wanted::gradient);
    for (const auto& energy : dynamics_->energies) {
      energy->begin_step({state, end_time, 1 / h, {{1, state.x}}});
      if (auto* const batched = dynamic_cast<BatchedConstraints*>(energy.get())) {
        project(*batched, reach, x);
      } else if (auto* const form = dynamic_cast<ConstraintForm*>(energy.get())) {
        ListedConstraints listed(*form, x);
        project(listed, reach, x);
      } else {
        energy->linearize(x, others);
      }
    }
    for (LocalIndex v = 0; v < model.owned_count(); ++v)
      state.v[v] = (x[v] - reach * inverse_masses_[v] * others.gradient[v] - state.x[v]) / h;
    for (float& work : dynamics_->profile.work.elastic) work += Work::of_iteration;
    if (!is_finite(model, state)) return blown_up;
    move_with_corrections(*dynamics_, state, h, end_time);
    dynamics_->response.end_step(state);
    return "";
  }

  /// `reach` turns a force over a mass into a move.
  void project(BatchedConstraints& constraints, double reach, VertexField& x) {
    const auto timer = dynamics_->profile.time(Phase::solve);
    const LocalMesh& mesh = dynamics_->model.mesh;
    mobilities_.assign(x.size(), 0);
    constraints.count_constraints(x, mobilities_);
    for (LocalIndex v = 0; v < mesh.owned_count; ++v) mobilities_[v] *= inverse_masses_[v];
    mesh.halo.update(mobilities_);
    forces_.assign(mesh.owned_count, {});
    Projection projection(reach, mobilities_, forces_);
    constraints.project(x, projection);
    for (LocalIndex v = 0; v < mesh.owned_count; ++v)
      x[v] += reach * inverse_masses_[v] * forces_[v];
    mesh.halo.update(x);
  }

  Options options_;
  std::unique_ptr<Dynamics> dynamics_;
  std::vector<double> inverse_masses_, mobilities_;
  VertexField forces_;
};

const Registration<Integrator, Xpbd> entry{
    "xpbd",
    "Position-based, in small steps. Stable at any stiffness, but softer than the fabric.",
    {.offers = {takes_corrections}}};

}  // namespace
}  // namespace weft
