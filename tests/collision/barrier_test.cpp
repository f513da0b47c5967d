#include <gtest/gtest.h>

#include "collision/responses/barrier_energy.hpp"
#include "tests/support/derivatives.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(LogBarrier, DerivativesMatchDifferencesAndVanishAtTheRange) {
  for (const double gap : {0.01, 0.5, 1.9}) {
    const Curve at = log_barrier(gap, 2), above = log_barrier(gap + 1e-7, 2),
                below = log_barrier(gap - 1e-7, 2);
    EXPECT_NEAR((above.value - below.value) / 2e-7 / at.slope, 1, 1e-6);
    EXPECT_NEAR((above.slope - below.slope) / 2e-7 / at.curvature, 1, 1e-6);
  }
  const Curve end = log_barrier(2, 2);
  EXPECT_EQ((Vec3{end.value, end.slope, end.curvature}), Vec3{});
}

TEST(Barrier, GradientsMatchDifferencesForEveryKindOfPair) {
  const auto simulation = simulate(Comm::self(), touching_scene, {"collision.offset=2e-4"});
  jiggle(*simulation, 1e-4, 1);
  simulation->response().begin_step(simulation->state(), 0.01);
  jiggle(*simulation, 1e-5, 2);
  const VertexField& x = simulation->state().x;
  std::array<int, 4> kinds{};
  for (const Contact& contact : simulation->pairs().contacts(x))
    ++kinds.at(static_cast<int>(contact.pair.kind));
  EXPECT_GT(std::ranges::min(kinds), 0);
  for (Energy* energy : simulation->response().energies()) {
    if (energy->name().empty()) continue;  // it stores nothing
    EXPECT_LT(Differentiator(simulation->model(), *energy).gradient_error(x, 1e-9), 1e-5)
        << energy->name();
  }
}

}  // namespace
}  // namespace weft
