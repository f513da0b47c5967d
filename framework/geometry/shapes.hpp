#pragma once

#include "framework/geometry/mesh.hpp"

namespace weft {

/// A closed mesh inside the points within `radius` of a segment. With equal ends it is a sphere.
/// It has `bands` of triangles from a pole to the equator.
Mesh capsule_mesh(const Vec3& from, const Vec3& to, double radius, int bands = 16);

/// A square, facing along `normal`.
Mesh square_mesh(const Vec3& centre, const Vec3& normal, double side);

/// Adds `part` to `whole`, without texture coordinates.
void append(Mesh& whole, const Mesh& part);

}  // namespace weft
