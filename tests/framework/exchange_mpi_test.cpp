#include <gtest/gtest.h>

#include <set>

#include "framework/parallel/exchange.hpp"
#include "framework/parallel/halo.hpp"
#include "framework/parallel/partition.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

TEST(Exchange, KeepsRoundsApartWhenSomeRanksAreSilent) {
  const Comm comm = Comm::world();
  const auto count = [](int from, int to, int round) { return (from + 2 * to + round) % 3; };
  for (int round = 0; round < 12; ++round) {
    Mail<int> mail, expected;
    for (int other = 0; other < comm.size(); ++other) {
      mail[other].assign(count(comm.rank(), other, round), 100 * round + comm.rank());
      if (const int n = count(other, comm.rank(), round); n > 0)
        expected[other].assign(n, 100 * round + other);
    }
    EXPECT_EQ(exchange(comm, mail), expected);
  }
}

TEST(Ask, AnswersInTheOrderOfTheQuestions) {
  const Comm comm = Comm::world();
  const std::vector<int> questions =
      comm.rank() == 1 ? std::vector<int>{} : std::vector{9, 2, 7, 2, 0, 5};
  const auto answers = ask(
      comm, questions, [&](int q) { return q % comm.size(); },
      [&](int q) { return 10 * q + comm.rank(); });
  EXPECT_EQ(answers.size(), questions.size());
  for (std::size_t k = 0; k < answers.size(); ++k)
    EXPECT_EQ(answers[k], 10 * questions[k] + questions[k] % comm.size());
}

TEST(Halo, CopiesOwnersValuesAndTalksToNeighboursOnly) {
  const Comm comm = Comm::world();
  const int next = (comm.rank() + 1) % comm.size();
  const Halo halo(comm, std::array{Ghost{2, {next, 1}}, Ghost{3, {next, 0}}});
  std::vector<int> values{10 * comm.rank(), 10 * comm.rank() + 1, -1, -1};
  const std::int64_t before = comm.traffic().messages;
  halo.update(values);
  EXPECT_EQ(values,
            (std::vector{10 * comm.rank(), 10 * comm.rank() + 1, 10 * next + 1, 10 * next}));
  EXPECT_EQ(comm.traffic().messages - before, 1);
}

/// The ranks before and after this one in a ring, each once, and without itself.
std::vector<int> ring_neighbours(const Comm& comm) {
  std::set ranks{(comm.rank() + 1) % comm.size(), (comm.rank() + comm.size() - 1) % comm.size()};
  ranks.erase(comm.rank());
  return {ranks.begin(), ranks.end()};
}

TEST(Halo, IsPlannedNarrowedAndJoinedAmongNeighboursAlone) {
  const Comm comm = Comm::world();
  if (comm.size() == 1) GTEST_SKIP() << "one rank has no neighbours";
  const int next = (comm.rank() + 1) % comm.size(), own = 10 * comm.rank();
  const Traffic before = comm.traffic();
  const Halo first(comm, std::array{Ghost{2, {next, 1}}, Ghost{3, {next, 0}}},
                   ring_neighbours(comm)),
      second(comm, std::array{Ghost{4, {next, 1}}}, ring_neighbours(comm));
  const Halo both = first.needed(std::vector<std::uint8_t>{0, 0, 0, 1, 0}).joined(second);
  std::vector<int> values{own, own + 1, -1, -1, -1};
  both.update(std::span(values), [&] { values[0] = -7; });
  EXPECT_EQ(values, (std::vector{-7, own + 1, -1, 10 * next, 10 * next + 1}));
  EXPECT_EQ((comm.traffic() - before).collectives, 0);

  values = {0, 0, 1, 20, 300};
  first.joined(second).add_to_owners(std::span(values));
  EXPECT_EQ(values, (std::vector{20, 301, 1, 20, 300}));
}

TEST(Partition, BalancesWeightThatStartsOnOneRank) {
  const Comm comm = Comm::world();
  Random random(3);
  std::vector<WeightedPoint> points(comm.is_root() ? 2000 : 0);
  for (WeightedPoint& point : points) {
    point.position = random.vec();
    point.weight = point.position.x > 0 ? 5 : 1;
  }
  const std::vector<int> owners = partition(comm, points);
  std::vector<double> load(comm.size());
  for (std::size_t i = 0; i < points.size(); ++i) load[owners[i]] += points[i].weight;
  EXPECT_LE(std::ranges::max(load), 1.02 * std::ranges::min(load));
}

}  // namespace
}  // namespace weft
