#include <gtest/gtest.h>

#include <map>

#include "collision/responses/pair_table.hpp"
#include "framework/algebra/incidence.hpp"
#include "framework/algebra/movers.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

constexpr LocalIndex vertex_count = 300;

/// A run of active sets, of which one in five is whole, and random elements.
struct Trial {
  Random random{1};
  std::vector<std::uint8_t> flags = std::vector<std::uint8_t>(vertex_count);

  ActiveSet next_set() {
    if (random.number() > 0.6) return {};
    for (std::uint8_t& flag : flags) flag = random.number() > 0.8 ? 1 : 0;
    return {false, flags};
  }
  std::array<LocalIndex, 4> next_element() {
    std::array<LocalIndex, 4> vertices{};
    for (LocalIndex& v : vertices) v = static_cast<LocalIndex>(150 + 100 * random.number());
    return vertices;
  }
};

TEST(ActiveSet, ItsRunsCoverExactlyItsVertices) {
  const std::vector<std::uint8_t> flags{1, 1, 0, 1, 0, 0, 1, 1, 1};
  std::vector<std::pair<int, int>> runs;
  ActiveSet{false, flags}.for_each_run(1, 8,
                                       [&](int from, int to) { runs.emplace_back(from, to); });
  EXPECT_EQ(runs, (std::vector<std::pair<int, int>>{{1, 2}, {3, 4}, {6, 8}}));
}

TEST(Incidence, SelectsTheElementsThatALookAtEachWould) {
  Trial trial;
  std::vector<std::array<LocalIndex, 4>> elements(500);
  for (auto& element : elements) element = trial.next_element();
  Incidence incidence;
  for (std::vector<std::int32_t> found, expected; int round : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) {
    const ActiveSet active = trial.next_set();
    incidence.select(active, elements.size(), [&](std::size_t e) { return elements[e]; }, found);
    shortlist(expected, elements.size(),
              [&](std::size_t e) { return active.has_any(elements[e]); });
    EXPECT_GT(expected.size(), 50U);
    EXPECT_EQ(found, expected) << round;
  }
}

TEST(Movers, KeepACopyRightHoweverSeldomItIsRenewed) {
  Trial trial;
  std::vector<double> values(vertex_count), copy;
  Movers movers;
  ActiveSet active;
  for (int round = 0; round < 300; ++round) {
    if (trial.random.number() > 0) movers.narrow(active = trial.next_set());
    active.for_each(vertex_count, [&](LocalIndex v) { values[v] = trial.random.number(); });
    if (trial.random.number() > 0) continue;
    movers.copy<double>(values, copy);
    ASSERT_EQ(copy, values) << round;
  }
}

TEST(PairTable, GivesEachActiveSetTheLatestRecordsOfItsPairs) {
  struct Pair {
    int key;
    std::array<LocalIndex, 4> vertices;
    bool operator==(const Pair&) const = default;
    bool operator<(const Pair& other) const { return key < other.key; }
  };
  struct Record {
    Pair pair;
    int version;
    bool operator==(const Record&) const = default;
  };
  Trial trial;
  std::vector<Record> pairs(400);
  for (int key = 0; Record & pair : pairs) pair = {{key++, trial.next_element()}, 0};
  PairTable<Record, std::less<>> table({});
  std::map<int, Record> all;
  for (int round = 0; round < 60; ++round) {
    const ActiveSet active = trial.next_set();
    table.narrow(active);
    std::vector<Record> expected;
    for (const auto& [key, record] : all) {
      if (active.has_any(record.pair.vertices)) expected.push_back(record);
    }
    ASSERT_EQ(std::vector(table.active().begin(), table.active().end()), expected) << round;

    table.clear_active();
    for (Record record : pairs) {
      if (!active.has_any(record.pair.vertices)) continue;
      all.erase(record.pair.key);
      record.version = round;
      if (trial.random.number() > -0.5) table.add(all[record.pair.key] = record);
    }
    const auto is_unwanted = [&](const Record& record) {
      return record.version == round && record.pair.key % 7 == round % 7;
    };
    table.erase_active_if(is_unwanted);
    std::erase_if(all, [&](const auto& each) { return is_unwanted(each.second); });
  }
}

}  // namespace
}  // namespace weft
