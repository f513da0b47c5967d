#include <gtest/gtest.h>

#include "framework/parallel/neighbours.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

TEST(OverlappingRanks, AreThoseThatBruteForceFinds) {
  const Comm comm = Comm::world();
  Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<Box> boxes(comm.size());
    for (Box& box : boxes) {
      const Vec3 centre = random.vec();
      const double size = std::exp(random.number());
      if (random.number() > 0.7) continue;  // an empty rank
      for (int k = 0; k < 3; ++k) box.add(centre + size * random.vec());
    }
    std::vector<int> expected;
    for (int rank = 0; rank < comm.size(); ++rank) {
      if (rank != comm.rank() && squared_gap(boxes[rank], boxes[comm.rank()]) == 0)
        expected.push_back(rank);
    }
    EXPECT_EQ(overlapping_ranks(comm, boxes[comm.rank()]), expected);
  }
}

}  // namespace
}  // namespace weft
