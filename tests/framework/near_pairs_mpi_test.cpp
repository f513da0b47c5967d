#include <gtest/gtest.h>

#include <set>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using Ids = std::array<VertexId, 4>;

/// The kind, and then the ids with each edge's in order.
using Key = std::pair<PairKind, Ids>;

Key key_of(PairKind kind, Ids ids) {
  if (kind != PairKind::edge_edge) return {kind, ids};
  std::array<std::pair<VertexId, VertexId>, 2> edges{std::minmax(ids[0], ids[1]),
                                                     std::minmax(ids[2], ids[3])};
  std::ranges::sort(edges);
  return {kind, {edges[0].first, edges[0].second, edges[1].first, edges[1].second}};
}

/// Every pair of primitives of a whole mesh that is within `reach`.
std::set<Key> all_within(const LocalMesh& mesh, const std::vector<Vec3>& x, double reach) {
  std::set<std::pair<VertexId, VertexId>> edges;
  std::set<Key> found;
  const auto test = [&](PairKind kind, const Ids& v) {
    if (std::set(v.begin(), v.end()).size() < 4) return;
    if (norm(closest(kind, {x[v[0]], x[v[1]], x[v[2]], x[v[3]]}).separation) < reach)
      found.insert(key_of(kind, v));
  };
  for (const Triangle& t : mesh.triangles) {
    const auto id = [&](int k) { return mesh.vertices[t.vertices[k % 3]].id; };
    for (VertexId p = 0; p < std::ssize(x); ++p)
      test(PairKind::point_triangle, {p, id(0), id(1), id(2)});
    for (int k = 0; k < 3; ++k) edges.insert(std::minmax({id(k), id(k + 1)}));
  }
  for (auto a = edges.begin(); a != edges.end(); ++a) {
    for (auto b = edges.begin(); b != a; ++b)
      test(PairKind::edge_edge, {a->first, a->second, b->first, b->second});
  }
  return found;
}

class Detectors : public testing::TestWithParam<std::string> {};

TEST_P(Detectors, FindExactlyTheContactsOfACrumpleAsItMoves) {
  const std::string scene =
      "[[cloth]]\ngrid = { size = [0.08, 0.06], vertices = [8, 6] }\nrepeat = { count = 2, "
      "translate = [0, 0, 0.004] }";
  const auto whole = simulate(Comm::self(), scene, {"collision.distance=1e-3"}),
             part = simulate(Comm::world(), scene,
                             {"collision.distance=1e-3", "collision.detector=" + GetParam()});
  const Model& model = part->model();
  std::set<VertexId> owned;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) owned.insert(model.mesh.vertices[v].id);
  // The small moves reuse the last search, and those of a few vertices repeat a part of it.
  for (int round = 0; round < 9; ++round) {
    const double size = std::array{0.012, 0.0001, 0.0003, 0.004}[std::min(round, 3)];
    const VertexField before = part->state().x;
    jiggle(*part, size, round + 1);
    VertexField move(before.size());
    for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
      if (round > 3 && model.mesh.vertices[v].id % 17 != round) part->state().x[v] = before[v];
      move[v] = 2 * (part->state().x[v] - before[v]);
    }
    if (round % 2 == 1) part->pairs().along(before, move);
    std::set<Key> expected = all_within(whole->model().mesh, positions(*part), 1e-3);
    EXPECT_GT(expected.size(), 50U);
    std::erase_if(expected, [&](const Key& key) {
      return std::ranges::none_of(key.second, [&](VertexId id) { return owned.contains(id); });
    });
    std::vector<Key> found;
    for (const Contact& contact : part->pairs().contacts(part->state().x)) {
      Ids ids{};
      std::ranges::transform(contact.pair.vertices, ids.begin(),
                             [&](LocalIndex v) { return part->pairs().surface()[v].vertex.id; });
      found.push_back(key_of(contact.pair.kind, ids));
    }
    std::ranges::sort(found);
    EXPECT_EQ(found, std::vector(expected.begin(), expected.end())) << round;
  }
}

INSTANTIATE_TEST_SUITE_P(All, Detectors,
                         testing::Values("bvh", "brute", "grid", "octree", "sweep", "curvature"));

TEST(NearPairs, LayersThatFallTogetherGiveNoCandidates) {
  const auto simulation = simulate(Comm::world(),
                                   "[[cloth]]\ngrid = { size = [0.2, 0.2], vertices = [11, 11] "
                                   "}\nrepeat = { count = 5, translate = [0, 0, 0.003] }");
  const VertexField fall(simulation->state().x.size(), Vec3{0.02, 0, -0.1});
  EXPECT_TRUE(simulation->pairs().along(simulation->state().x, fall).empty());
}

}  // namespace
}  // namespace weft
