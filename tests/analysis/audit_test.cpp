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

TEST(CapsuleMesh, LiesOnItsCapsuleAndDoesNotCrossItself) {
  SeriesFrame frame;
  frame.cloth = capsule_mesh({}, {0, 2, 0}, 0.5);
  for (const Vec3& p : frame.cloth.points)
    ASSERT_NEAR(norm(p - Vec3{0, std::clamp(p.y, 0.0, 2.0), 0}), 0.5, 1e-14);
  EXPECT_EQ(audit_frame(frame, frame.cloth).intersections, 0);
}

}  // namespace
}  // namespace weft
