#include <gmock/gmock.h>

#include "tests/support/scenes.hpp"

namespace weft {
namespace {

using testing::HasSubstr;

/// Fifty sheets in one place, as when the `translate` of `repeat` is forgotten.
const std::string pile = R"(
[[cloth]]
grid = { size = [1, 1], vertices = [5, 5] }
repeat = { count = 50, rotate = { axis = [0, 0, 1], degrees = 7 } }
)";

TEST(StartCheck, StopsAtTheFirstFewHundredCrossings) {
  const std::optional<BadStart> bad = simulate(Comm::world(), pile)->check_start();
  ASSERT_TRUE(bad);
  EXPECT_THAT(bad->message, HasSubstr("the start intersects in over 500 places"));
}

TEST(StartCheck, StopsAtTheFirstFewHundredPairsWithinTheOffset) {
  const auto simulation = simulate(Comm::world(), pile,
                                   {"cloth.0.repeat.translate=[0, 0, 1e-5]",
                                    "cloth.0.grid.vertices=[4, 4]", "collision.offset=1e-3"});
  const std::optional<BadStart> bad = simulation->check_start();
  ASSERT_TRUE(bad);
  EXPECT_THAT(bad->message, HasSubstr("are within collision.offset"));
  // A whole search would keep some 300,000.
  EXPECT_LT(simulation->profile().work.candidates, 20000);
}

TEST(StartCheck, DoesNotTryToUntangleAPile) {
  const auto simulation = simulate(Comm::world(), pile, {"collision.untangle=true"});
  const std::optional<BadStart> bad = simulation->check_start();
  ASSERT_TRUE(bad);
  EXPECT_THAT(bad->message, HasSubstr("untangling could not"));
  EXPECT_FALSE(simulation->repair());
}

}  // namespace
}  // namespace weft
