#include <gtest/gtest.h>

#include "framework/core/noise.hpp"
#include "objects/cloth/adapt/adapt.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const char* const swinging_sheets = R"(parallel.reproducible = true
  [[cloth]]
  grid = { size = [0.2, 0.2], vertices = [4, 4] }
  repeat = { count = 2, translate = [0, 0.5, 0] }
  adapt = { min_edge = 0.012 }
  pin = [{ vertices = [0, 1] }]
  load = [{ vertices = [14, 15], force = [0, 0, -0.01] }]
  region = [{ box = { min = [-1, 0, -1], max = [1, 1, 1] }, fabric = "wool" }]
  [[obstacle]]
  sphere = { center = [0.03, 0.03, -0.05], radius = 0.03 })";

/// The mass, and then the momentum.
std::array<double, 4> totals_of(const Model& model, std::span<const Vec3> velocities) {
  std::array<double, 4> sums{};
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    sums[0] += model.mass[v];
    for (int k = 0; k < 3; ++k) sums[1 + k] += model.mass[v] * velocities[v][k];
  }
  model.comm.sum_each(sums);
  return sums;
}

/// The length at rest of the sides that have no neighbour, which a crack would add to.
double rim_of(const Model& model) {
  double length = 0;
  for (const Triangle& t : model.mesh.triangles) {
    for (int k = 0; k < 3 && model.mesh.counts(t); ++k)
      length += t.neighbours[k] == no_index ? norm(t.rest[(k + 1) % 3] - t.rest[k]) : 0;
  }
  return model.comm.sum(length);
}

TEST(Adapt, HasNoCracksKeepsItsMassAndIsTheSameOnAnyRanks) {
  const auto part = simulate(Comm::world(), swinging_sheets),
             whole = simulate(Comm::self(), swinging_sheets);
  const double mass = totals_of(part->model(), part->state().v)[0];
  take_steps(*part, 12);
  take_steps(*whole, 12);
  const Model& model = part->model();
  EXPECT_GT(model.objects[0].element_count, 100);
  EXPECT_NE(model.objects[0].element_count, model.objects[1].element_count);
  EXPECT_NEAR(rim_of(model), 1.6, 1e-12);
  EXPECT_NEAR(totals_of(model, part->state().v)[0], mass, 1e-14 * mass);
  EXPECT_EQ(positions(*part), positions(*whole));
  EXPECT_FALSE(part->find_fault());
}

TEST(Adapt, PinsAndRegionsReachNewVerticesAndPointLoadsDoNot) {
  const auto simulation = simulate(Comm::world(), swinging_sheets);
  take_steps(*simulation, 12);
  const Model& model = simulation->model();
  double wool = 0;
  for (const Triangle& t : model.mesh.triangles)
    wool += model.mesh.counts(t) && t.regions != 0 ? t.rest_area() : 0;
  EXPECT_NEAR(model.comm.sum(wool), 2 * 0.04 / 3, 1e-14);
  int pinned = 0;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    const Vec3& rest = model.mesh.vertices[v].rest;
    EXPECT_EQ(model.is_pinned(v), rest.y < -0.0999 && rest.x < -0.0333);
    EXPECT_TRUE(!model.is_pinned(v) || norm(simulation->state().x[v] - model.start(v)) < 1e-15);
    pinned += model.is_pinned(v) ? 1 : 0;
  }
  EXPECT_GT(model.comm.sum(pinned), 4);

  const std::string pushed = R"(world.gravity = [0, 0, 0]
    [[cloth]]
    grid = { size = [0.2, 0.2], vertices = [3, 3] }
    adapt = { max_edge = 0.03 }
    load = [{ vertices = [0, 1], force = [0, 0, 0.001] }])";
  EXPECT_NEAR(take_steps(*simulate(Comm::world(), pushed), 6).momentum.z, 0.002 * 0.06, 1e-7);
}

TEST(Adapt, KeepsMomentumAcrossSplitsAndJoinsAndGoesBackToItsCoarsestMesh) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
    grid = { size = [0.2, 0.15], vertices = [4, 3] }
    adapt = { min_edge = 0.01, max_edge = 1 })");
  Model model = simulation->model();
  State state = simulation->state();
  std::int64_t most = 0;
  for (int round = 0; round < 40; ++round, state.time += 0.02) {
    const double speed = round < 2 ? 3 : 1e-3;
    for (LocalIndex v = 0; v < model.vertex_count(); ++v)
      state.v[v] = speed * (Vec3{1, 1, 1} + noise_vector(round, model.mesh.vertices[v].id));
    const std::array<double, 4> before = totals_of(model, state.v);
    Profile profile;
    const std::unique_ptr<Detector> detector = model.scene.collision.detector();
    std::optional<Remeshing> change;
    {
      NearPairs pairs(model, *detector, profile);
      change = adapt_cloth(model, pairs, state);
    }
    if (!change) continue;
    state.field(model, "work", State::Domain::vertex, 1);
    SortedState sorted = sort_state(model, state);
    remesh(model, sorted, std::move(*change), "work");
    state = unsort_state(model, sorted);
    const std::array<double, 4> after = totals_of(model, state.v);
    for (int k = 0; k < 4; ++k) EXPECT_NEAR(after[k], before[k], 1e-13 * before[k]);
    EXPECT_NEAR(rim_of(model), 0.7, 1e-12);
    most = std::max(most, model.cloth_triangle_count);
  }
  EXPECT_GT(most, 200);
  EXPECT_EQ(model.cloth_triangle_count, 12);
}

TEST(Adapt, AClothAtRestStaysAtRest) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
    grid = { size = [0.2, 0.2], vertices = [3, 3] }
    translate = [0, 0, 0.000159]
    adapt = { max_edge = 0.04 }
    [[obstacle]]
    plane = {})");
  take_steps(*simulation, 6);
  const std::vector<Vec3> before = positions(*simulation);
  take_steps(*simulation, 10);
  EXPECT_EQ(simulation->remesh_count(), 1);
  EXPECT_LT(largest_distance(positions(*simulation), before), 1e-6);
}

TEST(Adapt, ABentClothGivesUpSpareTrianglesAndThenRests) {
  const auto simulation = simulate(Comm::world(), R"(world.drag = 40
    [[cloth]]
    grid = { size = [0.04, 0.02], vertices = [5, 3] }
    fabric = { preset = "cotton", bending_young = 3e6 }
    pin = [{ box = { min = [-1, -1, -1], max = [-0.009, 1, 1] } }]
    adapt.min_edge = 0.0015)");
  const Model& model = simulation->model();
  take_steps(*simulation, 40);
  const std::int64_t needed = model.cloth_triangle_count;
  std::ranges::fill(simulation->state().field(model, "adapt.fineness", State::Domain::vertex, 1),
                    600);
  take_steps(*simulation, 1);
  EXPECT_GT(model.cloth_triangle_count, 3 * needed);
  take_steps(*simulation, 60);
  EXPECT_LT(model.cloth_triangle_count, 2 * needed);

  const std::vector<Vec3> before = positions(*simulation);
  const auto changes = simulation->remesh_count();
  take_steps(*simulation, 10);
  ASSERT_EQ(simulation->remesh_count(), changes);
  EXPECT_LT(largest_distance(positions(*simulation), before), 1e-5);
}

TEST(Adapt, ACreaseOutlastsASplit) {
  const auto simulation = simulate(Comm::world(), R"(world = { gravity = [0, 0, 0], drag = 30 }
    [[cloth]]
    grid = { size = [0.04, 0.04], vertices = [3, 3] }
    fabric = { preset = "cotton", yield_curvature = 1 }
    adapt = { min_edge = 0.004, every = 0.04, angle = 3, compression = 1 })");
  // The first look at the mesh finds it flat.
  take_steps(*simulation, 1);
  for (Vec3& x : simulation->state().x)
    x = {x.x * std::cos(0.5), x.y, std::abs(x.x) * std::sin(0.5)};
  simulation->state().fields.erase("bdf2.step");
  take_steps(*simulation, 3);
  const auto depth = [&] {
    const std::vector<Vec3> x = positions(*simulation);
    return (x[3].z + x[5].z) / 2 - x[4].z;
  };
  const double before = depth();
  std::ranges::fill(
      simulation->state().field(simulation->model(), "adapt.fineness", State::Domain::vertex, 1),
      300);
  take_steps(*simulation, 4);
  EXPECT_GT(simulation->model().cloth_triangle_count, 50);
  EXPECT_GT(before, 0.005);
  EXPECT_NEAR(depth(), before, 0.1 * before);
}

}  // namespace
}  // namespace weft
