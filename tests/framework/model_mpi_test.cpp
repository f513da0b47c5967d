#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(Model, RefinementKeepsIdsAndAppendsMidpointsInOrder) {
  const std::string scene = "[[cloth]]\ngrid = { size = [2, 1], vertices = [3, 3] }";
  std::vector<Vec3> expected;
  for (const int level : {0, 1}) {
    const auto coarse = simulate(Comm::self(), scene, {"cloth.0.refine=" + std::to_string(level)});
    const LocalMesh& mesh = coarse->model().mesh;
    std::set<std::pair<VertexId, VertexId>> edges;
    for (const Triangle& t : mesh.triangles) {
      for (int k = 0; k < 3; ++k)
        edges.insert(std::minmax(mesh.vertices[t.vertices[k]].id,
                                 mesh.vertices[t.vertices[(k + 1) % 3]].id));
    }
    expected = positions(*coarse);
    for (const auto& [a, b] : edges) expected.push_back(0.5 * (expected[a] + expected[b]));
    const auto fine =
        simulate(Comm::world(), scene, {"cloth.0.refine=" + std::to_string(level + 1)});
    EXPECT_EQ(positions(*fine), expected);
    EXPECT_EQ(fine->model().cloth_triangle_count, 4 * coarse->model().cloth_triangle_count);
  }
}

TEST(Model, GridDiagonalsAlternate) {
  const auto simulation =
      simulate(Comm::world(), "[[cloth]]\ngrid = { size = [3, 2], vertices = [4, 3] }");
  const LocalMesh& mesh = simulation->model().mesh;
  for (const Triangle& t : mesh.triangles) {
    EXPECT_GT(cross(t.rest[1] - t.rest[0], t.rest[2] - t.rest[0]).z, 0);
    const auto even = [&](LocalIndex v) {
      return (mesh.vertices[v].id % 4 + mesh.vertices[v].id / 4) % 2 == 0;
    };
    EXPECT_EQ(std::ranges::count_if(t.vertices, even), 2);
  }
  EXPECT_EQ(positions(*simulation)[1 + 4 * 2], (Vec3{-0.5, 1, 0}));
}

TEST(Model, CopiesTurnAboutTheOriginAndThenShift) {
  const auto simulation = simulate(Comm::world(), R"([[cloth]]
grid = { size = [2, 4], vertices = [2, 2] }
rotate = { axis = [1, 0, 0], degrees = 90 }
translate = [10, 0, 0]
repeat = { count = 3, translate = [0, 0, 100], rotate = { axis = [0, 0, 2], degrees = 90 } })");
  const std::vector<Vec3> x = positions(*simulation);
  EXPECT_LT(largest_distance(std::array{x[3], x[7], x[11]},
                             std::array<Vec3, 3>{{{11, 0, 2}, {10, 1, 102}, {9, 0, 202}}}),
            1e-12);
}

TEST(Model, OwnedMassesAddUpAndNoRankHoldsMuchMoreThanItsShare) {
  const Comm comm = Comm::world();
  const auto simulation =
      simulate(comm, "[[cloth]]\ngrid = { size = [2, 3], vertices = [60, 90] }");
  const Model& model = simulation->model();
  const double mass =
      std::accumulate(model.mass.begin(), model.mass.begin() + model.owned_count(), 0.0);
  EXPECT_NEAR(comm.sum(mass), 6 * 472.6 * 0.318e-3, 1e-10);
  EXPECT_LT(model.vertex_count(), 1.4 * 60 * 90 / comm.size());
}

TEST(State, RegistersFieldsOnceAndCopiesThem) {
  const auto simulation =
      simulate(Comm::world(), "[[cloth]]\ngrid = { size = [1, 1], vertices = [2, 2] }");
  const Model& model = simulation->model();
  State& state = simulation->state();
  EXPECT_EQ(state.field(model, "crease", State::Domain::triangle, 3).size(),
            3 * model.mesh.triangles.size());
  state.field(model, "count", State::Domain::run, 1)[0] = 4;
  State copy = state;
  state.field(model, "count", State::Domain::run, 1)[0] = 5;
  EXPECT_EQ(copy.field(model, "count", State::Domain::run, 1)[0], 4);
  EXPECT_THROW(state.field(model, "count", State::Domain::vertex, 1), std::logic_error);
}

TEST(Schedule, SplitsFramesIntoEqualStepsAndStopsAtTheLastWholeFrame) {
  const Schedule even({1.16, 0.01, 25}), odd({0.1, 0.015, 25});
  EXPECT_EQ(even.steps_per_frame(), 4);
  EXPECT_EQ(even.last_frame(), 29);
  EXPECT_EQ(odd.steps_per_frame(), 3);
  EXPECT_EQ(odd.time(odd.step_count()), 2 / 25.0);
}

}  // namespace
}  // namespace weft
