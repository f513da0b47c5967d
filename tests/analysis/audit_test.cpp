#include "analysis/audit/audit.hpp"

#include <gtest/gtest.h>

#include "framework/geometry/shapes.hpp"

namespace weft {
namespace {

TEST(Audit, MeasuresTheGapAndTheStretchOfTwoSquares) {
  SeriesFrame frame;
  frame.cloth = square_mesh({}, {0, 0, 1}, 1);
  append(frame.cloth, square_mesh({0.1, 0.2, 0.003}, {0, 0, 1}, 1));
  const Mesh rest = frame.cloth;
  for (Vec3& p : frame.cloth.points) p.x *= 1.25;
  const FrameAudit audit = audit_frame(frame, rest);
  EXPECT_EQ(audit.intersections, 0);
  EXPECT_NEAR(audit.smallest_gap, 0.003, 1e-15);
  EXPECT_NEAR(audit.stretch, 1.25, 1e-14);
}

TEST(Audit, CountsEdgesThroughTrianglesButNotAmongObstacles) {
  SeriesFrame frame;
  frame.cloth = {{{0.1, 0.2, -1}, {0.1, 0.25, -1}, {0.1, 0.2, 1}}, {{0, 1, 2}}, {}};
  frame.obstacles = square_mesh({}, {0, 0, 1}, 2);
  append(frame.obstacles, square_mesh({0.7, 0, 0}, {1, 0, 0}, 1));
  const FrameAudit audit = audit_frame(frame, frame.cloth);
  EXPECT_EQ(audit.intersections, 2);
  EXPECT_EQ(audit.smallest_gap, 0);
}

TEST(Audit, ASplitSeamCountsAsIfItWereJoined) {
  SeriesFrame joined;
  joined.cloth = capsule_mesh({}, {0, 2, 0}, 0.5);
  for (const bool is_pierced : {false, true}) {
    if (is_pierced) append(joined.cloth, square_mesh({0.01, 0.77, 0.03}, {0, 1, 0}, 3));
    SeriesFrame split;
    for (const auto& corners : joined.cloth.triangles) {
      const VertexId first = std::ssize(split.cloth.points);
      split.cloth.triangles.push_back({first, first + 1, first + 2});
      for (const VertexId v : corners) split.cloth.points.push_back(joined.cloth.points[v]);
    }
    const FrameAudit expected = audit_frame(joined, joined.cloth),
                     audit = audit_frame(split, split.cloth);
    EXPECT_EQ(expected.intersections > 0, is_pierced);
    EXPECT_EQ(audit.intersections, expected.intersections);
    EXPECT_NEAR(audit.smallest_gap, expected.smallest_gap, 1e-15);
  }
}

TEST(Audit, TwoObjectsThatTouchAlongAnEdgeHaveNoSeam) {
  SeriesFrame frame;
  frame.cloth = square_mesh({}, {0, 0, 1}, 1);
  append(frame.cloth, square_mesh({1, 0, 0}, {0, 0, 1}, 1));
  EXPECT_EQ(audit_frame(frame, frame.cloth).intersections, 0);
  frame.object = {0, 0, 0, 0, 1, 1, 1, 1};
  EXPECT_GT(audit_frame(frame, frame.cloth).intersections, 0);
}

TEST(CapsuleMesh, LiesOnItsCapsuleAndDoesNotCrossItself) {
  SeriesFrame frame;
  frame.cloth = capsule_mesh({}, {0, 2, 0}, 0.5);
  for (const Vec3& p : frame.cloth.points)
    ASSERT_NEAR(norm(p - Vec3{0, std::clamp(p.y, 0.0, 2.0), 0}), 0.5, 1e-14);
  EXPECT_EQ(audit_frame(frame, frame.cloth).intersections, 0);
}

}  // namespace
}  // namespace weft
