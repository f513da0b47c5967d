#include "framework/contact/candidate_order.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "framework/contact/pair_history.hpp"
#include "tests/support/scenes.hpp"

namespace weft {
namespace {

TEST(CandidateOrder, IsThatOfThePermanentKeysForListsOfAnySize) {
  const auto simulation = simulate(Comm::self(), touching_scene);
  const Surface& surface = simulation->pairs().surface();
  const LocalIndex last = simulation->model().vertex_count() - 1;
  std::mt19937 random(1);
  for (const int count : {0, 1, 2, 17, 300, 5000}) {
    // Among few vertices, many pairs differ only in their last vertex or in their kind.
    for (const LocalIndex first : {0, last - 3}) {
      std::vector<Candidate> candidates(count);
      for (Candidate& each : candidates) {
        for (LocalIndex& v : each.pair.vertices)
          v = std::uniform_int_distribution(first, last)(random);
        each.pair.kind = random() % 2 == 0 ? PairKind::point_triangle : PairKind::edge_edge;
      }
      std::vector<std::int32_t> all(count);
      std::iota(all.begin(), all.end(), 0);
      std::vector<std::int32_t> sorted = all;
      sort_by_key(surface, candidates, sorted);
      EXPECT_TRUE(std::ranges::is_sorted(sorted, {}, [&](std::int32_t c) {
        return permanent_key(surface, candidates[c].pair);
      })) << count;
      std::ranges::sort(sorted);
      EXPECT_EQ(sorted, all);
    }
  }
}

}  // namespace
}  // namespace weft
