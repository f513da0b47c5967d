#include "analysis/layers/layers.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

/// Level squares, one for each object.
SeriesFrame squares(const std::vector<double>& heights) {
  SeriesFrame frame;
  for (VertexId k = 0; k < std::ssize(heights); ++k) {
    for (const auto [x, y] : {Vec2{0, 0}, {1, 0}, {1, 1}, {0, 1}})
      frame.cloth.points.push_back({x, y, heights[k]});
    frame.cloth.triangles.insert(frame.cloth.triangles.end(),
                                 {{4 * k, 4 * k + 1, 4 * k + 2}, {4 * k, 4 * k + 2, 4 * k + 3}});
    frame.object.insert(frame.object.end(), 4, static_cast<double>(k));
  }
  return frame;
}

std::vector<int> orders(const std::vector<LayerResult>& results) {
  std::vector<int> found(results.size());
  std::ranges::transform(results, found.begin(), &LayerResult::order);
  return found;
}

TEST(Layers, GapsAndOrderOfLevelSheets) {
  SeriesFrame frame = squares({0.003, 0, 0.005, 0.5});
  for (const int t : {0, 1})
    std::swap(frame.cloth.triangles[t][0], frame.cloth.triangles[t][1]);  // facing down
  const std::vector<LayerResult> results = measure_layers(frame, frame, 0.02);
  EXPECT_EQ(orders(results), (std::vector{1, 0, 2, 3}));
  EXPECT_NEAR(results[1].thickness, 0.003, 1e-12);
  EXPECT_NEAR(results[0].least_gap, 0.002, 1e-12);
  EXPECT_EQ(results[2].covered, 1);
  EXPECT_EQ(results[3].covered, 0);
  EXPECT_TRUE(std::isnan(results[3].thickness));
}

TEST(Layers, AStackThatTurnsOverKeepsItsOrder) {
  const SeriesFrame start = squares({0, 0.001, 0.002});
  SeriesFrame turned = start;
  for (Vec3& p : turned.cloth.points) p = {p.x, -p.y, -p.z};
  EXPECT_EQ(orders(measure_layers(turned, start, 0.02)), (std::vector{0, 1, 2}));
  EXPECT_EQ(orders(measure_layers(squares({0, 0.002, 0.001}), start, 0.02)),
            (std::vector{0, 2, 1}));
}

TEST(Layers, SheetsThatCrossAreHalfMisplaced) {
  SeriesFrame frame = squares({0, 0});
  frame.cloth.points[5].z = 0.003;
  frame.cloth.points[7].z = -0.003;
  EXPECT_NEAR(measure_layers(frame, frame, 0.02)[0].misplaced, 0.5, 1e-3);
}

}  // namespace
}  // namespace weft
