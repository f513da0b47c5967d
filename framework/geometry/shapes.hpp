#pragma once

#include "framework/geometry/mesh.hpp"

namespace weft {

/// A closed mesh inside the points within `radius` of a segment. With equal ends it is a sphere.
Mesh capsule_mesh(const Vec3& from, const Vec3& to, double radius);

/// A square, facing along `normal`.
Mesh square_mesh(const Vec3& centre, const Vec3& normal, double side);

/// Adds `part` to `whole`, without texture coordinates.
void append(Mesh& whole, const Mesh& part);

}  // namespace weft
