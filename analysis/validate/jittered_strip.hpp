#pragma once

#include "framework/geometry/mesh.hpp"

namespace weft {

/// A Delaunay mesh of [0, size.x] x [0, size.y], on a seeded, jittered lattice that is turned by
/// `angle` radians. One more column of cells, at x < 0, is there to be clamped.
Mesh jittered_strip(const Vec2& size, double spacing, double angle);

}  // namespace weft
