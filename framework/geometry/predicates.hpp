#pragma once

#include "framework/core/vec.hpp"

namespace weft {

/// The exact sign of the volume (b - a) x (c - a) . (d - a), for finite coordinates.
int orientation(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);

/// Whether the closed segment pq and the closed triangle abc share a point. Exact for finite
/// coordinates, also when they lie in one plane or either is degenerate.
bool segment_meets_triangle(const Vec3& p, const Vec3& q, const Vec3& a, const Vec3& b,
                            const Vec3& c);

}  // namespace weft
