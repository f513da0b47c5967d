#pragma once

#include "framework/geometry/place.hpp"

namespace weft {

/// Side 3 t + k runs from corner k of triangle t to the next.
struct Adjacency {
  /// For each side, the one that runs the other way in the neighbour, or -1.
  std::vector<std::int32_t> twins;
  /// For each triangle, the number of its connected part.
  std::vector<std::int32_t> parts;
};

/// Winds each connected part as its first triangle is, by swapping second and third corners, of the
/// texture too. Edges with more than two triangles, and one cut of a one-sided surface, are
/// borders.
Adjacency orient(Mesh& mesh);
void turn_over(Mesh& mesh, std::size_t triangle);

/// Of unit length, or zero. The weights are exact on a sphere (Max 1999).
std::vector<Vec3> vertex_normals(Triangles triangles, std::span<const Vec3> x);

}  // namespace weft
