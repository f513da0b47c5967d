#include "framework/core/registry.hpp"
#include "solvers/integrators/minimizer.hpp"

namespace weft {
namespace {

class Newton final : public Integrator {
 public:
  struct Options {
    std::string scheme = "euler";
    double tolerance = 1e-2;
    int max_iterations = 300;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("scheme", &Options::scheme, {"euler"}, "How time is discretised.");
    schema.add("tolerance", &Options::tolerance, above(0), "m/s",
               "Bound on the largest Newton move, over the step.");
    schema.add("max_iterations", &Options::max_iterations, at_least(1),
               "A step that needs more is retried as two halves.");
  }
  explicit Newton(Options options) : options_(std::move(options)) {}

  void attach(const Dynamics& dynamics) override {
    model_ = &dynamics.model;
    potential_ = std::make_unique<IncrementalPotential>(dynamics);
    minimizer_ = std::make_unique<Minimizer>(dynamics);
  }

  StepResult advance(State& state, double dt) override {
    const double slowing = 1 + dt * model_->scene.drag;
    const VertexField before = state.x;
    VertexField goal(before.size());
    for (std::size_t i = 0; i < goal.size(); ++i) goal[i] = before[i] + dt / slowing * state.v[i];
    potential_->set_inertia(slowing / (dt * dt), goal);
    model_->set_targets(state.time + dt, goal);
    StepResult result = minimizer_->minimize(*potential_, state.x, goal,
                                             {options_.tolerance * dt, options_.max_iterations});
    for (std::size_t i = 0; i < goal.size(); ++i) state.v[i] = (state.x[i] - before[i]) / dt;
    return result;
  }

 private:
  Options options_;
  const Model* model_ = nullptr;
  std::unique_ptr<IncrementalPotential> potential_;
  std::unique_ptr<Minimizer> minimizer_;
};

const Registration<Integrator, Newton> entry{
    "newton", "Minimises each implicit step's potential to a tolerance. The reference method."};

}  // namespace
}  // namespace weft
