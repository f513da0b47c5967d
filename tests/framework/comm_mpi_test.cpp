#include <gtest/gtest.h>

#include "framework/parallel/comm.hpp"

namespace weft {
namespace {

TEST(Comm, SumsOverLowerRanks) {
  const Comm comm = Comm::world();
  EXPECT_EQ(comm.sum_before(comm.rank() + 1), comm.rank() * (comm.rank() + 1) / 2);
}

TEST(Collectively, EveryRankThrowsTheOneFailure) {
  const Comm comm = Comm::world();
  try {
    collectively(comm, [&] {
      if (comm.rank() == comm.size() - 1) throw InputError("only the last rank saw this");
    });
    ADD_FAILURE() << "rank " << comm.rank() << " went on";
  } catch (const CollectiveError& error) {
    EXPECT_STREQ(error.what(), "only the last rank saw this");
    EXPECT_EQ(error.status(), ExitStatus::bad_input);
  }
}

}  // namespace
}  // namespace weft
