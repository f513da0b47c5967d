#pragma once

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Returns a closed mesh inscribed in a capsule, which is a sphere if its ends are equal. It has
/// `bands` rows of triangles from each pole to the equator.
Mesh capsule_mesh(const Vec3& from, const Vec3& to, double radius, int bands = 16);

/// Returns a square that faces along `normal`.
Mesh square_mesh(const Vec3& centre, const Vec3& normal, double side);

/// Returns a mesh in which vertices at the same place are one, as exporters often split them. It
/// has no unused vertex, no triangle with a repeated one, and no texture coordinates.
Mesh merge_coincident(const Mesh& given);
/// Adds `part` to `whole`, without texture coordinates.
void append(Mesh& whole, const Mesh& part);

}  // namespace weft
