#pragma once

#include <array>
#include <span>
#include <vector>

#include "framework/core/vec.hpp"

namespace weft {

/// Triangles, by corner number, that fill a simple polygon and keep its winding. A convex polygon
/// becomes a fan from its first corner.
std::vector<std::array<int, 3>> triangulate_polygon(std::span<const Vec3> corners);

}  // namespace weft
