#include "framework/geometry/box_tree.hpp"

#include <gmock/gmock.h>

#include "tests/support/random.hpp"

namespace weft {
namespace {

TEST(BoxTree, FindsWhatBruteForceFinds) {
  Random random(1);
  // Whole numbers make many boxes just touch.
  const auto random_box = [&] {
    const auto whole = [&](double most) { return std::round(most * std::abs(random.number())); };
    const Vec3 low{whole(9), whole(9), whole(9)};
    return Box{low, low + Vec3{whole(3), whole(3), whole(3)}};
  };
  for (const std::size_t count : {0, 1, 2, 7, 64, 300}) {
    std::vector<Box> boxes(count);
    std::ranges::generate(boxes, random_box);
    const BoxTree tree(boxes);
    for (int trial = 0; trial < 90; ++trial) {
      const Box box = random_box();
      const double reach = trial % 3;
      std::vector<std::int32_t> found, wanted;
      tree.near(box, reach, [&](std::int32_t k) { found.push_back(k); });
      for (std::int32_t k = 0; k < std::ssize(boxes); ++k) {
        if (squared_gap(boxes[k], box) <= reach * reach) wanted.push_back(k);
      }
      std::ranges::sort(found);
      EXPECT_EQ(found, wanted);
    }
  }
}

}  // namespace
}  // namespace weft
