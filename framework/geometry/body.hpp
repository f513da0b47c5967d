#pragma once

#include "framework/geometry/mesh_search.hpp"

namespace weft {

/// Where a point that is moved from `base` towards `goal` must stop, so as to pass through no
/// triangle of a body, and come no nearer to one than `clearance`, or than it was. The body may be
/// open, and wound any way.
Vec3 stop_short_of(const MeshSearch& body, const Vec3& base, const Vec3& goal, double clearance);

/// Between a segment and a triangle; exactly 0 if they meet.
double segment_triangle_gap(const Vec3& p, const Vec3& q, const std::array<Vec3, 3>& triangle);
/// Whether a segment comes nearer to a body than a distance.
bool is_within(const MeshSearch& body, const Vec3& p, const Vec3& q, double distance);

}  // namespace weft
