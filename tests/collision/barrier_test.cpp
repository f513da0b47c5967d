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

TEST(CompressionLaw, IsConvexAndFollowsVanWykBeyondItsRounding) {
  const CompressionLaw law{3, 2};
  for (int k = 1; k < 200; ++k) {
    const double gap = 0.01 * k - 0.003;
    const Curve at = law.at(gap), above = law.at(gap + 1e-7), below = law.at(gap - 1e-7);
    EXPECT_NEAR((above.value - below.value) / 2e-7 / at.slope, 1, 1e-6);
    EXPECT_NEAR((above.slope - below.slope) / 2e-7 / at.curvature, 1, 1e-6);
    EXPECT_GT(at.curvature, 0);
    EXPECT_NEAR((2 - law.gap_under(-at.slope)) / (2 - gap), 1, 0.2) << gap;
    if (gap < 1.8) {
      EXPECT_NEAR(-at.slope / (3 * (8 / (gap * gap * gap) - 1)), 1, 1e-12);
    }
  }
}

/// The energy of contact of one vertex, as it slides over a sheet at a constant height.
std::vector<double> energies_along(const std::string& sheet_shape, double depth_of_hollow) {
  const auto simulation = simulate(Comm::self(), R"(collision.distance = 0.01
[[cloth]]
grid = { size = [1, 1], vertices = [2, 2] }
[[obstacle]]
mesh = ')" + scratch_file("fan.obj", sheet_shape).string() +
                                                     "'");
  VertexField x = simulation->state().x;
  x[simulation->model().first_obstacle_vertex()].z = -depth_of_hollow;
  std::vector<double> energies;
  for (int k = -200; k <= 200; ++k) {
    // The other vertices are far above it.
    const Vec3 tip{1e-4 * k, 0.3e-4 * k, 0.008 - depth_of_hollow};
    x[0] = tip;
    x[1] = tip + Vec3{0.1, 0, 1};
    x[2] = tip + Vec3{0, 0.1, 1};
    x[3] = tip + Vec3{0, 0, 2};
    energies.push_back(simulation->response().energies().front()->value(x));
  }
  return energies;
}

TEST(Barrier, AVertexCountsOnceAndSmoothlyAsItSlidesOverEdgesAndCorners) {
  const std::string fan =
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\n"
      "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6\nf 1 6 2\n";
  // The guards add a few thousandths.
  const auto [least, most] = std::ranges::minmax(energies_along(fan, 0));
  EXPECT_GT(least, 0);
  EXPECT_LT(most / least, 1.02);
  const std::vector<double> hollow = energies_along(fan, 0.1);
  for (std::size_t k = 1; k < hollow.size(); ++k) EXPECT_NEAR(hollow[k] / hollow[k - 1], 1, 0.03);
}

TEST(Barrier, GradientsMatchDifferencesForEveryKindOfPair) {
  const auto simulation = simulate(Comm::self(), touching_scene, {"collision.offset=2e-4"});
  jiggle(*simulation, 1e-4, 1);
  simulation->response().end_step(simulation->state());  // which gives friction its loads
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
