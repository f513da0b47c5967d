#include <gtest/gtest.h>

#include <fstream>
#include <set>

#include "analysis/bench/broad_phase.hpp"
#include "analysis/bench/ccd_queries.hpp"
#include "analysis/bench/exact_collision.hpp"
#include "framework/core/registry.hpp"
#include "io/json.hpp"
#include "io/meshes/write_ply.hpp"
#include "tests/support/random.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

const std::filesystem::path public_data = WEFT_SOURCE_DIR "/../shared/data";

TEST(ExactCollision, TellsATouchFromAMissByOneBit) {
  const auto falls = [](double x, double end_height) {
    const PairPoints start{{{x, 0.25, 1}, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    PairPoints end = start;
    end[0].z = end_height;
    return collides_exactly(PairKind::point_triangle, start, end);
  };
  EXPECT_EQ(falls(0.25, -2), true);
  EXPECT_EQ(falls(0.25, 0), true);
  EXPECT_EQ(falls(0.25, 1e-300), false);
  EXPECT_EQ(falls(0.75, -2), true);
  EXPECT_NE(falls(std::nextafter(0.75, 1), -2), true);
  EXPECT_EQ(falls(0.7501, -2), false);
  const PairPoints edges{{{-1, 0, 1}, {1, 0, 1}, {0, -1, 0}, {0, 1, 0}}};
  const auto slides = [&](double shift) {
    return collides_exactly(PairKind::edge_edge, edges,
                            moved(edges, {{{shift, 0, -3}, {shift, 0, -3}, {}, {}}}, 1));
  };
  EXPECT_EQ(slides(2.999), true);
  EXPECT_EQ(slides(3), std::nullopt);  // an end grazes the other edge after a third of the move
  EXPECT_EQ(slides(3.001), false);
}

TEST(ExactCollision, AgreesWithThePublishedTruth) {
  if (!exists(public_data)) GTEST_SKIP() << "the public queries are not beside the checkout";
  const std::vector<StoredQuery> queries = read_queries(public_data / "ccd-queries");
  int asked = 0, undecided = 0;
  for (std::size_t k = 0; k < queries.size(); ++k) {
    if (k % 4 != 0 && !queries[k].collides) continue;
    const std::optional<bool> answer =
        collides_exactly(queries[k].kind, queries[k].start, queries[k].end);
    EXPECT_EQ(answer.value_or(queries[k].collides), queries[k].collides) << k;
    ++asked;
    undecided += answer ? 0 : 1;
  }
  EXPECT_LT(undecided, asked / 10);
}

TEST(StoredQueries, KeepEveryBit) {
  const StoredQuery query{PairKind::edge_edge,
                          {{{0.1, -1e-300, 5e-324}, {1e20, 0, -3}, {}, {}}},
                          {{{1.0 / 3, 2, 3}, {}, {}, {}}},
                          true};
  const std::filesystem::path folder = scratch_file("queries", "").parent_path() / "Edge-Edge";
  create_directories(folder);
  std::ofstream(folder / "a.CSV") << query_rows(query);
  const std::vector<StoredQuery> read = read_queries(folder);
  ASSERT_EQ(read.size(), 1U);
  EXPECT_EQ(std::tie(read[0].kind, read[0].start, read[0].end, read[0].collides),
            std::tie(query.kind, query.start, query.end, query.collides));
}

TEST(BroadPhase, EveryDetectorCountsWhatAllPairsGive) {
  Random random(4);
  Mesh first, second;
  for (VertexId v = 0; v < 120; ++v) {
    first.points.push_back(Vec3{0.02 * static_cast<double>(v), 0, 0} + 0.3 * random.vec());
    second.points.push_back(first.points.back() + 0.2 * random.vec());
    if (v > 2) first.triangles.push_back({v - 2, v - 1, v});  // vertex 0 is in none
  }
  second.triangles = first.triangles;
  const std::filesystem::path a = scratch_file("a.ply", ""), b = scratch_file("b.ply", "");
  write_ply(a, first);
  write_ply(b, second);
  const FramePair frames(a, b);
  const auto overlap = [&](const std::vector<VertexId>& one, const std::vector<VertexId>& other) {
    std::array<Box, 2> boxes;
    for (const Mesh* frame : {&first, &second}) {
      for (const VertexId v : one) boxes[0].add(frame->points[v]);
      for (const VertexId v : other) boxes[1].add(frame->points[v]);
    }
    return squared_gap(boxes[0], boxes[1]) == 0 &&
                   std::ranges::find_first_of(one, other) == one.end()
               ? 1
               : 0;
  };
  OverlapCounts expected;
  for (const auto& [i, j, k] : first.triangles) {
    for (VertexId v = 0; v < 120; ++v) expected.vertex_face += overlap({v}, {i, j, k});
  }
  for (const auto& e : frames.edges) {
    for (const auto& f : frames.edges)
      expected.edge_edge += e < f ? overlap({e[0], e[1]}, {f[0], f[1]}) : 0;
  }
  EXPECT_EQ(frames.edges.size(), 235U);
  for (const auto& [name, entry] : plugins().at("detector")) {
    if (make_plugin<Detector>(name)->backup()) continue;
    const OverlapCounts counts = count_overlaps(frames, *make_plugin<Detector>(name), 0);
    EXPECT_EQ(std::pair(counts.vertex_face, counts.edge_edge),
              std::pair(expected.vertex_face, expected.edge_edge))
        << name;
  }
}

TEST(BroadPhase, FindsEveryListedPairOfTheClothAndBall) {
  if (!exists(public_data)) GTEST_SKIP() << "the public frames are not beside the checkout";
  const std::filesystem::path folder = public_data / "cloth-ball";
  const FramePair frames(folder / "frames/cloth_ball92.ply", folder / "frames/cloth_ball93.ply");
  // The lists number the vertices, then the edges by their higher and lower vertex, then the faces.
  std::vector<std::pair<LocalIndex, LocalIndex>> edges;
  edges.reserve(frames.edges.size());
  for (const auto [p, q] : frames.edges) edges.emplace_back(std::max(p, q), std::min(p, q));
  std::ranges::sort(edges);
  const std::size_t points = frames.end.size();
  const auto key = [](PairKind kind, std::array<LocalIndex, 4> v) {
    if (kind == PairKind::edge_edge) std::ranges::sort(v);
    return v;
  };
  std::set<std::array<LocalIndex, 4>> listed;
  std::vector<bool> is_listed(points);
  for (const Json& pair : Json::parse(std::ifstream(folder / "boxes/92vf.json"))) {
    const auto [vertex, face] =
        std::minmax({pair[0].get<std::size_t>(), pair[1].get<std::size_t>()});
    const auto [i, j, k] = frames.elements.at(face - points - edges.size()).vertices;
    listed.insert({static_cast<LocalIndex>(vertex), i, j, k});
  }
  for (const Json& pair : Json::parse(std::ifstream(folder / "boxes/92ee.json"))) {
    const auto e = edges.at(pair[0].get<std::size_t>() - points),
               f = edges.at(pair[1].get<std::size_t>() - points);
    listed.insert(key(PairKind::edge_edge, {e.first, e.second, f.first, f.second}));
  }
  for (const auto& vertices : listed) is_listed[vertices[0]] = true;
  EXPECT_GT(listed.size(), 50000U);

  const OverlapCounts counts =
      count_overlaps(frames, *make_plugin<Detector>("bvh"), 0, [&](const ContactPair& pair) {
        if (const auto vertices = key(pair.kind, pair.vertices); is_listed[vertices[0]])
          listed.erase(vertices);
      });
  EXPECT_EQ(listed.size(), 0U);
  EXPECT_NEAR(static_cast<double>(counts.vertex_face) / 1655541, 1, 1e-3);
  EXPECT_NEAR(static_cast<double>(counts.edge_edge) / 5197332, 1, 1e-3);
}

}  // namespace
}  // namespace weft
