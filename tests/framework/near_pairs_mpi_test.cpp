#include <gtest/gtest.h>

#include <set>

#include "tests/support/random.hpp"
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

/// Every pair of primitives of a whole mesh that is within its reach.
std::set<Key> all_within(const LocalMesh& mesh, const std::vector<Vec3>& x, double point_reach,
                         double edge_reach) {
  std::set<std::pair<VertexId, VertexId>> edges;
  std::set<Key> found;
  const auto test = [&](PairKind kind, const Ids& v) {
    if (std::set(v.begin(), v.end()).size() < 4) return;
    const double reach = kind == PairKind::edge_edge ? edge_reach : point_reach;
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

std::vector<Key> keys_of(const NearPairs& pairs, std::span<const Contact> contacts) {
  std::vector<Key> keys;
  for (const Contact& contact : contacts) {
    Ids ids{};
    std::ranges::transform(contact.pair.vertices, ids.begin(),
                           [&](LocalIndex v) { return pairs.surface()[v].vertex.id; });
    keys.push_back(key_of(contact.pair.kind, ids));
  }
  std::ranges::sort(keys);
  return keys;
}

const char* const two_layers =
    "[[cloth]]\ngrid = { size = [0.08, 0.06], vertices = [8, 6] }\nrepeat = { count = 2, "
    "translate = [0, 0, 0.004] }";

class Detectors : public testing::TestWithParam<std::string> {};

TEST_P(Detectors, FindExactlyTheContactsOfACrumpleAsItMoves) {
  const auto whole = simulate(Comm::self(), two_layers, {"collision.distance=1e-3"}),
             part = simulate(Comm::world(), two_layers,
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
    std::set<Key> expected = all_within(whole->model().mesh, positions(*part), 1e-3, 1e-3);
    EXPECT_GT(expected.size(), 50U);
    std::erase_if(expected, [&](const Key& key) {
      return std::ranges::none_of(key.second, [&](VertexId id) { return owned.contains(id); });
    });
    const std::vector<Key> found = keys_of(part->pairs(), part->pairs().contacts(part->state().x));
    EXPECT_EQ(found, std::vector(expected.begin(), expected.end())) << round;
  }
}

TEST_P(Detectors, FindExactlyTheContactsOfEachActiveSetAlongItsMoves) {
  const auto whole = simulate(Comm::self(), two_layers, {"collision.distance=1e-3"}),
             part = simulate(Comm::world(), two_layers,
                             {"collision.distance=1e-3", "collision.detector=" + GetParam()});
  const Model& model = part->model();
  NearPairs& pairs = part->pairs();
  VertexField& x = part->state().x;
  std::set<VertexId> owned;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) owned.insert(model.mesh.vertices[v].id);
  jiggle(*part, 0.008, 1);
  const std::array shares{1.75, 1.25};
  pairs.look_as_far_as(shares);
  std::vector<std::uint8_t> flags(x.size());
  for (int round = 0; round < 12; ++round) {
    // Each set lasts for two moves, of which the long ones leave the cache.
    const int set = round / 2;
    const auto is_active = [&](VertexId id) { return set == 3 || (id + 13 * set) % 48 < 12; };
    VertexField move(x.size());
    for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
      const VertexId id = model.mesh.vertices[v].id;
      flags[v] = is_active(id) ? 1 : 0;
      move[v] =
          flags[v] * std::array{0.005, 0.0002, 0.002}[round % 3] * Random(100 * round + id).vec();
    }
    if (round % 2 == 0) pairs.narrow(set == 3 ? ActiveSet{} : ActiveSet{false, flags});
    pairs.nearby(x, shares);
    pairs.along(x, move, 0.2);
    const VertexField start = x;
    // The last position is off the move in every other round.
    for (const double share : {1.0, round % 2 == 0 ? 0.4 : -0.1}) {
      for (std::size_t v = 0; v < x.size(); ++v) x[v] = start[v] + share * move[v];
      std::set<Key> expected = all_within(whole->model().mesh, positions(*part), 1.75e-3, 1.25e-3);
      std::erase_if(expected,
                    [&](const Key& key) { return std::ranges::none_of(key.second, is_active); });
      EXPECT_GT(expected.size(), 10U);
      std::erase_if(expected, [&](const Key& key) {
        return std::ranges::none_of(key.second, [&](VertexId id) { return owned.contains(id); });
      });
      EXPECT_EQ(keys_of(pairs, pairs.nearby(x, shares)),
                std::vector(expected.begin(), expected.end()))
          << round << " " << share;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Detectors,
                         testing::Values("bvh", "brute", "grid", "octree", "sweep", "curvature"));

TEST(NearPairs, TheEdgesOfAFineFlatSheetAreNoCandidates) {
  const auto simulation =
      simulate(Comm::world(), "[[cloth]]\ngrid = { size = [0.02, 0.02], vertices = [11, 11] }",
               {"collision.distance=1e-3"});
  const VertexField& x = simulation->state().x;
  const NearList near = simulation->pairs().along(x, VertexField(x.size()));
  EXPECT_EQ(std::ranges::count(near.candidates, PairKind::edge_edge,
                               [](const Candidate& each) { return each.pair.kind; }),
            0);
}

TEST(NearPairs, LayersThatFallTogetherGiveNoCandidates) {
  const auto simulation = simulate(Comm::world(),
                                   "[[cloth]]\ngrid = { size = [0.2, 0.2], vertices = [11, 11] "
                                   "}\nrepeat = { count = 5, translate = [0, 0, 0.003] }");
  const VertexField fall(simulation->state().x.size(), Vec3{0.02, 0, -0.1});
  EXPECT_TRUE(simulation->pairs().along(simulation->state().x, fall).empty());
}

}  // namespace
}  // namespace weft
