#include <gtest/gtest.h>

#include "collision/responses/barrier_energy.hpp"
#include "framework/model/system_rows.hpp"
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

/// A small cloth, and a fan of five triangles around the origin.
std::unique_ptr<Simulation> cloth_and_fan() {
  const std::string fan =
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 1 0\nv -1 -1 0\nv 1 -1 0\n"
      "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 6\nf 1 6 2\n";
  return simulate(Comm::self(), R"(collision.distance = 0.01
[[cloth]]
grid = { size = [1, 1], vertices = [2, 2] }
[[obstacle]]
mesh = ')" + scratch_file("fan.obj", fan).string() +
                                    "'");
}

/// Sinks the fan's middle, and puts the cloth's first vertex at `tip` from there. The others are
/// far above it.
VertexField tip_over_hollow(Simulation& simulation, double depth, const Vec3& tip) {
  VertexField x = simulation.state().x;
  x[simulation.model().first_obstacle_vertex()].z = -depth;
  x[0] = tip - Vec3{0, 0, depth};
  x[1] = x[0] + Vec3{0.1, 0, 1};
  x[2] = x[0] + Vec3{0, 0.1, 1};
  x[3] = x[0] + Vec3{0, 0, 2};
  return x;
}

/// The energy of contact of one vertex, as it slides over the fan at a constant height.
std::vector<double> energies_along(double depth_of_hollow) {
  const auto simulation = cloth_and_fan();
  std::vector<double> energies;
  for (int k = -200; k <= 200; ++k)
    energies.push_back(simulation->response().energies().front()->value(
        tip_over_hollow(*simulation, depth_of_hollow, {1e-4 * k, 0.3e-4 * k, 0.008})));
  return energies;
}

/// How far the first vertex would move along an axis, if one energy of contact alone drove it.
double newton_move(Simulation& simulation, Energy& energy, const VertexField& x, int axis) {
  Linearization& system = simulation.dynamics().linearization;
  system.clear();
  system.may_steer = true;
  energy.linearize(x, system);
  double stiffness = 0;
  for (const auto& [vertices, weights, block] : system.couplings) {
    for (int k = 0; k < 4; ++k)
      stiffness += vertices[k] == 0 ? weights[k] * weights[k] * block[axis][axis] : 0;
  }
  return -system.gradient[0][axis] / stiffness;
}

TEST(Barrier, AVertexCountsOnceAndSmoothlyAsItSlidesOverEdgesAndCorners) {
  // The guards add a few thousandths.
  const auto [least, most] = std::ranges::minmax(energies_along(0));
  EXPECT_GT(least, 0);
  EXPECT_LT(most / least, 1.02);
  const std::vector<double> hollow = energies_along(0.1);
  for (std::size_t k = 1; k < hollow.size(); ++k) EXPECT_NEAR(hollow[k] / hollow[k - 1], 1, 0.03);
}

TEST(Barrier, AVertexFarTooDeepInAHollowIsSteeredOutToItsReach) {
  const auto simulation = cloth_and_fan();
  Energy& barrier = *simulation->response().energies().front();
  for (const double height : {0.002, 0.001, 0.0005}) {
    const VertexField x = tip_over_hollow(*simulation, 0.1, {1e-5, 2e-5, height});
    barrier.refresh(x);
    EXPECT_NEAR(height + newton_move(*simulation, barrier, x, 2), 0.01, 0.002) << height;
  }
}

TEST(Barrier, TheTiltOfClothOnABallIsAsStiffInTheMatrixAsInCouplings) {
  const auto simulation = simulate(Comm::self(), R"(collision.distance = 0.01
[[cloth]]
grid = { size = [0.1, 0.1], vertices = [8, 8] }
translate = [0.001, 0.004, 0.205]
[[obstacle]]
sphere = { center = [0, 0, 0], radius = 0.2 })");
  const VertexField& x = simulation->state().x;
  VertexField move(x.size());
  for (int v = 0; v < 64; ++v) move[v] = {std::sin(v), 0.1, std::cos(3 * v)};
  Linearization& system = simulation->dynamics().linearization;
  const auto count_and_product = [&](Wanted wanted) {
    system.clear({}, wanted);
    simulation->response().energies().front()->linearize(x, system);
    SystemRows rows(simulation->model());
    rows.index(system);
    VertexField product(simulation->model().owned_count());
    rows.subtract_product(move, product);
    return std::pair{system.couplings.size(), product};
  };
  const auto [few, in_matrix] = count_and_product(Wanted::hessian);
  const auto [many, in_couplings] = count_and_product(Wanted::diagonal);
  EXPECT_GT(many, few + 10);
  for (std::size_t v = 0; v < in_matrix.size(); ++v)
    EXPECT_LE(norm(in_matrix[v] - in_couplings[v]), 1e-12 * norm(in_couplings[v])) << v;
}

TEST(Friction, SharesTheCouplingsOfTheNormalForcesAndKeepsTheirSum) {
  const auto simulation = simulate(Comm::self(), touching_scene);
  take_steps(*simulation, 1);
  simulation->response().begin_step(simulation->state(), 0.01);
  const std::vector<Energy*> energies = simulation->response().energies();
  const VertexField& x = simulation->state().x;
  Linearization& system = simulation->dynamics().linearization;
  const auto count_and_product = [&](const std::vector<Energy*>& terms) {
    system.clear();
    for (Energy* const term : terms) term->linearize(x, system);
    double product = 0;
    for (const auto& [vertices, weights, block] : system.couplings) {
      Vec3 move;
      for (int k = 0; k < 4; ++k)
        move += weights[k] * Vec3{std::sin(vertices[k]), std::cos(3 * vertices[k]), 0.1};
      product += dot(move, block * move);
    }
    return std::pair{system.couplings.size(), product};
  };
  const auto normal = count_and_product({energies[0]}), friction = count_and_product({energies[1]}),
             both = count_and_product({energies[0], energies[1]});
  EXPECT_GT(friction.second, 1e-6 * normal.second);
  EXPECT_NEAR(both.second / (normal.second + friction.second), 1, 1e-12);
  EXPECT_LT(both.first, normal.first + friction.first / 2);
}

TEST(Friction, ALoadThatJumpsDoesNotThrowASlidingVertexPastItsStart) {
  const auto simulation = simulate(Comm::self(), R"(collision.distance = 0.01
[[cloth]]
grid = { size = [1, 1], vertices = [2, 2] }
translate = [0, 0, 0.0099]
velocity = [1, 0, 0]
[[obstacle]]
plane = {})");
  take_steps(*simulation, 1);
  Response& response = simulation->response();
  response.begin_step(simulation->state(), 0.01);
  Energy &barrier = *response.energies()[0], &friction = *response.energies()[1];
  const double slip = 0.01;
  VertexField x = simulation->state().x, press(x.size());
  for (LocalIndex v = 0; v < 4; ++v) {
    x[v].x += slip;
    press[v].z = -0.005;
  }
  newton_move(*simulation, barrier, x, 2);
  EXPECT_GT(std::abs(newton_move(*simulation, friction, x, 0)), 100 * slip)
      << "it is expected to slide on";

  response.bound(x, press);
  barrier.refresh(x);
  friction.refresh(x);
  EXPECT_NEAR(newton_move(*simulation, friction, x, 0), -slip, 0.1 * slip);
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
