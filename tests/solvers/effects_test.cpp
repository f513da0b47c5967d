#include <gtest/gtest.h>

#include "framework/interfaces/limit.hpp"
#include "tests/support/derivatives.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const char* const loaded_cone = R"(world.wind = [1, -2, 0.5]
[[cloth]]
revolve = { from = [0.3, 0], to = [0.2, 0.3], vertices = [7, 4] }
fabric = { preset = "cotton", young_weft = 2e5, damping = 0.03, strain_limit = 1.5 }
grain = 30
pin = [{ vertices = [3], stiffness = 7 }]
load = [{ pressure = 3 }, { force = [1, 2, 3] }, { line_force = [0, 1, 0] }, { spring = [5, 0, 9] }])";

TEST(Damping, ItsForcesHaveNoSumAndNoTorque) {
  const auto simulation = simulate(Comm::self(), loaded_cone);
  const Model& model = simulation->model();
  const VertexField past = simulation->state().x;
  jiggle(*simulation, 0.003, 1);
  const VertexField x = simulation->state().x;
  for (const auto& energy :
       std::array{make_plugin<Effect>("viscosity")->energy(model, 0),
                  make_plugin<Bending>("hinge")->energy(model, 0),
                  make_plugin<Membrane>("variable-modulus")->energy(model, 0)}) {
    energy->begin_step({simulation->state(), 0.01, 100, {{1, past}}});
    const VertexField gradient = Differentiator(model, *energy).linearize(x).gradient;
    Vec3 sum, torque;
    for (std::size_t v = 0; v < x.size(); ++v) {
      sum += gradient[v];
      torque += cross(x[v], gradient[v]);
    }
    EXPECT_LT(norm(sum) + norm(torque), 1e-12 * std::sqrt(inner(gradient, gradient)));
  }
}

TEST(StrainLimit, StiffensOnlyAsFarAsTheLastMoveGot) {
  for (const double progress : {0.0, 0.5, 1.0}) {
    const auto simulation = simulate(Comm::self(), loaded_cone);
    State& state = simulation->state();
    const auto energy = make_plugin<Effect>("strain-limit")->energy(simulation->model(), 0);
    for (Vec3& p : state.x) p = 3 * p;
    energy->begin_step({state, 0.01, 100, {{1, state.x}}});
    const double before = energy->value(state.x);
    dynamic_cast<Limit&>(*energy).progress = progress;
    energy->refresh(state.x);
    EXPECT_NEAR(energy->value(state.x) / before, std::pow(4, progress), 1e-12);
  }
}

TEST(Effects, GradientsMatchDifferencesWithinAStep) {
  std::vector<std::pair<std::string, std::unique_ptr<Material>>> materials;
  for (const auto& [name, entry] : plugins().at("effect"))
    materials.emplace_back(name, make_plugin<Effect>(name));
  for (const auto& [name, entry] : plugins().at("bending"))
    materials.emplace_back(name, make_plugin<Bending>(name));
  for (const auto& [name, material] : materials) {
    const auto simulation = simulate(Comm::self(), loaded_cone);
    const auto energy = material->energy(simulation->model(), 0);
    if (name == "tracking") continue;  // it needs a series, which the conformance suite gives it
    const VertexField past = simulation->state().x;
    energy->begin_step({simulation->state(), 0.01, 100, {{1, past}}});
    jiggle(*simulation, 0.003, 1);
    VertexField x = simulation->state().x;
    for (Vec3& p : x) p = {1.38 * p.x, 1.38 * p.y, 1.35 * p.z};
    EXPECT_LT(Differentiator(simulation->model(), *energy).gradient_error(x, 1e-7), 1e-6) << name;
  }
}

}  // namespace
}  // namespace weft
