#pragma once

#include "framework/geometry/mesh_search.hpp"

namespace weft {

/// Where a point that is moved from `base` towards `goal` must stop, so as to pass through no
/// triangle of a body, and come no nearer to one than `clearance`, or than it was. The body may be
/// open, and wound any way.
Vec3 stop_short_of(const MeshSearch& body, const Vec3& base, const Vec3& goal, double clearance);

}  // namespace weft
