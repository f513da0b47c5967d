#pragma once

#include <span>

#include "framework/model/model.hpp"

namespace weft {

/// No more than this many are counted.
inline constexpr std::int64_t most_counted_intersections = 1000000;

/// Collective. The pairs of triangles that cross, and the triangles that reach behind a plane or
/// into a sphere or a capsule.
std::int64_t count_intersections(const Model& model, std::span<const Vec3> x);

}  // namespace weft
