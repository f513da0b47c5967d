#include "framework/geometry/predicates.hpp"

#include <gtest/gtest.h>

#include "framework/geometry/distance.hpp"
#include "tests/support/random.hpp"

namespace weft {
namespace {

Vec3 lattice_point(Random& random, double reach) {
  const Vec3 x = reach * random.vec();
  return {std::round(x.x), std::round(x.y), std::round(x.z)};
}

/// On a small lattice, shapes that do not touch are far apart, so distances decide.
bool touches(const Vec3& p, const Vec3& q, const Vec3& a, const Vec3& b, const Vec3& c) {
  const Vec3 normal = cross(b - a, c - a);
  const double rate = dot(q - p, normal);
  const double t = rate == 0 ? 0 : std::clamp(dot(a - p, normal) / rate, 0.0, 1.0);
  const std::array candidates{point_triangle(p + t * (q - p), a, b, c), edge_edge(p, q, a, b),
                              edge_edge(p, q, b, c), edge_edge(p, q, c, a)};
  return std::ranges::any_of(candidates, [](auto& x) { return norm(x.separation) < 1e-9; });
}

TEST(Orientation, IsPositiveForARightHandedFrameAtAnyScale) {
  for (const double s : {5e-324, 1e-200, 1e-105, 1.0, 1e105, 1.7e308}) {
    EXPECT_EQ(orientation({}, {s, 0, 0}, {0, s, 0}, {0, 0, s}), 1) << s;
    EXPECT_EQ(orientation({s, s, s}, {-s, s, s}, {s, -s, s}, {s, s, -s}), -1) << s;
  }
  EXPECT_EQ(orientation({}, {1e-200, 0, 0}, {0, 1e-200, 0}, {1, 1, 1e300}), 1);
}

TEST(Orientation, SeesOneUnitInTheLastPlace) {
  Random random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto on_plane = [&](double x, double y) {  // the plane z = x
      x += 0.1 * random.number();
      return Vec3{x, y + 0.1 * random.number(), x};
    };
    const Vec3 a = on_plane(-12, -12), b = on_plane(24, -7), c = on_plane(3, 17);
    const Vec3 d = on_plane(0, 0);
    ASSERT_EQ(orientation(a, b, c, d), 0);
    ASSERT_EQ(orientation(a, b, c, {d.x, d.y, std::nextafter(d.z, 9.0)}), 1);
    ASSERT_EQ(orientation(a, b, c, {d.x, d.y, std::nextafter(d.z, -9.0)}), -1);
  }
}

TEST(SegmentMeetsTriangle, AgreesWithDistancesOnALatticeFullOfDegenerateCases) {
  Random random(2);
  int meetings = 0;
  for (int trial = 0; trial < 200000; ++trial) {
    std::array<Vec3, 5> x;
    for (Vec3& point : x) {
      point = lattice_point(random, trial % 2 == 0 ? 1.5 : 3.5);
      if (trial % 5 == 1) point.z = 0;
      if (trial % 5 == 2) point.z = point.x - 2 * point.y;
      if (trial % 5 == 3) point = point.x * Vec3{1, 2, -1};
    }
    if (trial % 7 == 0) x[4] = 2 * x[3] - x[2];
    const bool expected = touches(x[0], x[1], x[2], x[3], x[4]);
    meetings += expected ? 1 : 0;
    for (const double s : {1.0, 0x1p-1060, 0x1p1000}) {
      ASSERT_EQ(segment_meets_triangle(s * x[0], s * x[1], s * x[2], s * x[3], s * x[4]), expected)
          << "trial " << trial << " at scale " << s;
    }
  }
  EXPECT_GT(meetings, 50000);
  EXPECT_LT(meetings, 150000);
}

TEST(SegmentMeetsTriangle, TellsTouchingFromTheNearestMiss) {
  const Vec3 a{0, 0, 0}, b{1, 0, 1}, c{0, 1, 0}, above{0.1, 0.2, 5};
  EXPECT_TRUE(segment_meets_triangle({0.1, 0.2, 0.1}, above, a, b, c));
  EXPECT_FALSE(segment_meets_triangle({0.1, 0.2, std::nextafter(0.1, 1.0)}, above, a, b, c));
  EXPECT_TRUE(segment_meets_triangle({0.5, 0.5, 0.5}, {1, 1, 1}, a, b, c));
  EXPECT_FALSE(segment_meets_triangle({0.5, std::nextafter(0.5, 1.0), 0.5}, {1, 1, 1}, a, b, c));
}

}  // namespace
}  // namespace weft
