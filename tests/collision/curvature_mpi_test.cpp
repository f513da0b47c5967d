#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numbers>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

constexpr double pi = std::numbers::pi;

/// With cells of 5 mm.
std::unique_ptr<Simulation> sheet(int nx, int ny, const std::string& detector,
                                  const Words& settings = {}) {
  return simulate(
      Comm::world(),
      fmt::format("integrator = 'semi-implicit'\ncollision = {{ distance = 1e-3, response = "
                  "'impulse', detector = {} "
                  "}}\n[[cloth]]\ngrid = {{ size = [{}, {}], vertices = [{}, {}] }}",
                  detector, 0.005 * nx, 0.005 * ny, nx + 1, ny + 1),
      settings);
}

template <class Place>
void shape(Simulation& simulation, Place place) {
  for (LocalIndex v = 0; v < simulation.model().vertex_count(); ++v)
    simulation.state().x[v] = place(simulation.model().mesh.vertices[v].rest);
}

/// Rolls what lies past a line over into a loop, whose end lies on the sheet at some height.
Vec3 folded(const Vec3& rest, const Vec3& across, double line, double height) {
  constexpr double radius = 0.005;
  const double past = std::max(0.0, dot(rest, across) - line),
               turn = std::min(pi + 0.35, past / radius), straight = past - radius * turn;
  const double z = radius * (1 - std::cos(turn)) + straight * std::sin(turn);
  return rest + (radius * std::sin(turn) + straight * std::cos(turn) - past) * across +
         Vec3{0, 0, turn > pi ? std::max(z, height) : z};
}

std::vector<std::array<VertexId, 4>> contacts_of(Simulation& simulation) {
  std::vector<std::array<VertexId, 4>> ids;
  for (const Contact& contact : simulation.pairs().contacts(simulation.state().x))
    std::ranges::transform(contact.pair.vertices, ids.emplace_back().begin(),
                           [&](LocalIndex v) { return simulation.pairs().surface()[v].vertex.id; });
  return ids;
}

std::int64_t leaf_tests(Simulation& simulation) {
  contacts_of(simulation);
  return Comm::world().sum(simulation.profile().work.leaf_tests);
}

TEST(Curvature, AGentleSheetNeedsNoLeafTest) {
  for (const int cells : {23, 224}) {
    const auto simulation = sheet(cells, cells, "'curvature'");
    const double size = 0.005 * cells;
    shape(*simulation, [&](const Vec3& p) {
      return Vec3{p.x, p.y, 0.03 * size * std::sin(4 * p.x / size) * std::cos(3 * p.y / size)};
    });
    // Where a border between ranks turns, a box may reach past the mesh halo.
    EXPECT_LE(leaf_tests(*simulation), 8 * (Comm::world().size() - 1)) << cells;
  }
}

TEST(Curvature, LeafTestsFollowTheFoldAndNotTheMesh) {
  std::vector<std::int64_t> counts;
  for (const int cells : {40, 160}) {
    const auto simulation = sheet(cells, cells, "'curvature'");
    const Vec3 across = normalized(Vec3{1, 1, 0});
    shape(*simulation,
          [&](const Vec3& p) { return folded(p, across, 0.005 * cells * across.x - 0.07, 8e-4); });
    EXPECT_GT(Comm::world().sum<std::int64_t>(std::ssize(contacts_of(*simulation))), 100);
    counts.push_back(leaf_tests(*simulation));
  }
  EXPECT_LT(counts[1], 2 * counts[0]);
}

TEST(Curvature, FindsTheContactsOfBvhOnADenseSheetWithOneFold) {
  const auto bvh = sheet(256, 256, "'bvh'"), curvature = sheet(256, 256, "'curvature'");
  for (Simulation* each : {bvh.get(), curvature.get()})
    shape(*each, [](const Vec3& p) { return folded(p, {0.96, 0.28, 0}, 0.55, 8e-4); });
  const auto expected = contacts_of(*bvh);
  EXPECT_GT(Comm::world().sum<std::int64_t>(std::ssize(expected)), 10000);
  EXPECT_TRUE(contacts_of(*curvature) == expected);
  EXPECT_LT(leaf_tests(*curvature), leaf_tests(*bvh) / 4);
}

TEST(Curvature, FindsWhereAFlatRingStripCrossesItself) {
  const auto simulation = sheet(100, 4, "'curvature'");
  shape(*simulation, [](const Vec3& p) {
    const double angle = (p.x + 0.25) * 5 * pi, radius = 1.15 - 15 * p.y;
    return Vec3{radius * std::cos(angle), radius * std::sin(angle),
                0.01 * std::pow(angle - 1.25 * pi, 2)};
  });
  const auto verdict_of = [&](const std::string& name) {
    return check_start(simulation->model(), simulation->state().x, *make_plugin<Detector>(name),
                       simulation->pairs())
        .value_or(BadStart{})
        .message;
  };
  EXPECT_NE(verdict_of("brute"), "");
  EXPECT_EQ(verdict_of("curvature"), verdict_of("brute"));
}

TEST(Curvature, GivesTheNearPairsOfARollingFoldWithOrWithoutTracking) {
  const auto brute = sheet(28, 6, "'brute'"),
             tracked = sheet(28, 6, "{ type = 'curvature', tracking = 3 }"),
             traversed = sheet(28, 6, "{ type = 'curvature', tracking = 0 }");
  const Work& work = tracked->profile().work;
  int steps_tracked = 0;
  for (int step = 0; step < 30; ++step) {
    const std::int64_t tests = work.leaf_tests, visits = work.node_visits;
    for (Simulation* each : {brute.get(), tracked.get(), traversed.get()})
      shape(*each, [&](const Vec3& p) {
        return folded(p, {0.96, 0.28, 0}, 0.02 - 3e-4 * step, 1.3e-3 - 3e-5 * step);
      });
    const auto expected = contacts_of(*brute);
    EXPECT_EQ(contacts_of(*tracked), expected) << step;
    EXPECT_EQ(contacts_of(*traversed), expected) << step;
    steps_tracked += work.leaf_tests > tests && work.node_visits == visits ? 1 : 0;
  }
  EXPECT_GT(Comm::world().sum<std::int64_t>(std::ssize(contacts_of(*brute))), 100);
  // On several ranks, every search visits the nodes of the collision halo.
  if (Comm::world().size() == 1) {
    EXPECT_GT(steps_tracked, 15);
  }
}

TEST(Curvature, FindsTheContactsAcrossARowOfCrushedTriangles) {
  const auto brute = sheet(40, 20, "'brute'"), curvature = sheet(40, 20, "'curvature'");
  // The row ends short of the rim, so that the contour shows nothing of it.
  for (Simulation* each : {brute.get(), curvature.get()})
    shape(*each, [](const Vec3& p) {
      return std::abs(p.x) < 1e-6 && std::abs(p.y) < 0.02 ? Vec3{-0.0045, p.y, 0} : p;
    });
  const auto expected = contacts_of(*brute);
  EXPECT_GT(Comm::world().sum<std::int64_t>(std::ssize(expected)), 5);
  EXPECT_EQ(contacts_of(*curvature), expected);
}

TEST(Curvature, ItsMissesAreCountedAndTheBarrierMakesUpForThem) {
  // The middle vertex is in range of the rim. The sheet is flat, its contour is a rectangle, and it
  // is stretched so far that no triangle has lost area.
  const auto crush = [](const Vec3& p) {
    return norm(p) < 1e-6 ? Vec3{-0.0045, 0, 0} : Vec3{p.x, 10 * p.y, 0};
  };
  const auto brute = sheet(2, 2, "'brute'"), bare = sheet(2, 2, "'curvature'"),
             backed =
                 sheet(2, 2, "'curvature'", {"integrator=newton", "collision.response=barrier"});
  for (Simulation* each : {brute.get(), bare.get(), backed.get()}) shape(*each, crush);
  const auto expected = contacts_of(*brute);
  EXPECT_EQ(contacts_of(*backed), expected);
  bare->pairs().count_missed(bare->state().x);
  const auto count = [](Simulation& simulation) {
    return Comm::world().sum<std::int64_t>(
        std::ranges::count_if(simulation.pairs().contacts(simulation.state().x),
                              [&](const Contact& c) { return simulation.pairs().counts(c.pair); }));
  };
  const std::int64_t missed = Comm::world().sum(bare->profile().work.missed_pairs);
  EXPECT_GT(missed, 0);
  EXPECT_EQ(count(*bare) + missed, count(*brute));

  const std::string uncounted = "{ type = 'curvature', count_misses = false }";
  const auto alone = sheet(2, 2, uncounted),
             still_backed =
                 sheet(2, 2, uncounted, {"integrator=newton", "collision.response=barrier"});
  for (Simulation* each : {alone.get(), still_backed.get()}) shape(*each, crush);
  EXPECT_EQ(count(*alone), count(*bare));
  EXPECT_EQ(alone->profile().seconds()[static_cast<int>(Phase::backup)], 0);
  EXPECT_EQ(contacts_of(*still_backed), expected);
}

}  // namespace
}  // namespace weft
