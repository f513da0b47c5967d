#include "framework/geometry/distance.hpp"

#include <gtest/gtest.h>

#include "tests/support/random.hpp"

namespace weft {
namespace {

constexpr int samples = 40;

void expect_weights_give_separation(const Closest& closest, const std::array<Vec3, 4>& x) {
  Vec3 sum;
  for (int i = 0; i < 4; ++i) sum += closest.weights[i] * x[i];
  EXPECT_LT(norm(sum - closest.separation), 1e-10);
}

TEST(Distance, NoSampleOfATriangleIsNearer) {
  Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::array<Vec3, 4> x{random.vec(), random.vec(), random.vec(), random.vec()};
    if (trial % 10 == 0) x[3] = x[2];
    const Closest closest = point_triangle(x[0], x[1], x[2], x[3]);
    expect_weights_give_separation(closest, x);
    for (int k = 1; k < 4; ++k) EXPECT_LE(closest.weights[k], 0);
    double least = HUGE_VAL;
    for (int i = 0; i <= samples; ++i) {
      for (int j = 0; i + j <= samples; ++j) {
        const Vec3 sample = (i * x[1] + j * x[2] + (samples - i - j) * x[3]) / samples;
        least = std::min(least, norm(x[0] - sample));
      }
    }
    EXPECT_LE(norm(closest.separation), least + 1e-12);
  }
}

TEST(Distance, NoSamplesOfTwoEdgesAreNearer) {
  Random random(2);
  for (int trial = 0; trial < 600; ++trial) {
    std::array<Vec3, 4> x{random.vec(), random.vec(), random.vec(), random.vec()};
    // Every other pair is parallel, or nearly.
    if (trial % 2 == 0) x[3] = x[2] + (x[1] - x[0]) + std::pow(0.1, trial % 20) * random.vec();
    const Closest closest = edge_edge(x[0], x[1], x[2], x[3]);
    expect_weights_give_separation(closest, x);
    double least = HUGE_VAL;
    for (int i = 0; i <= samples; ++i) {
      const Vec3 sample = (i * x[0] + (samples - i) * x[1]) / samples;
      least = std::min(least, norm(point_edge(sample, x[2], x[3]).separation));
    }
    EXPECT_LE(norm(closest.separation), least + 1e-12);
  }
}

}  // namespace
}  // namespace weft
