#pragma once

#include <string>

#include "framework/core/image.hpp"
#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "framework/model/fabric.hpp"

namespace weft {

/// The coarse cloth of an animation that is to get wrinkles. Every rank has all of it.
struct Guide {
  /// The cloth in a connected pose of about its rest size, with texture coordinates from 0 to 1.
  /// Its triangles face away from the body, and it has no unused vertex.
  Mesh mesh;
  Adjacency adjacency;
  /// The rest shape of each triangle. It is the mesh's own, unless that was cut into panels.
  std::vector<std::array<Vec3, 3>> rest;
  /// For each vertex, its number in the animation, and its object.
  std::vector<VertexId> sources;
  std::vector<std::int32_t> objects;
  /// The fabric of every triangle, unless `materials` gives each a place in `fabrics`.
  Fabric fabric;
  std::vector<Fabric> fabrics;
  std::vector<std::int32_t> materials;
  /// The vertices that pins hold, where wrinkles must end.
  std::vector<VertexId> held;
  /// Heights that the user has painted.
  std::vector<Image> patterns;

  std::int32_t triangle_count() const { return static_cast<std::int32_t>(rest.size()); }
  const Fabric& fabric_of(std::int32_t triangle) const {
    return materials.empty() ? fabric : fabrics[materials[triangle]];
  }
  /// Picks the guide's vertices out of the points of one frame of the animation.
  std::vector<Vec3> positions(std::span<const Vec3> points) const;
};

/// Makes a guide from an animation's first frame and its rest shape, which must have the same
/// triangles in the same order. `objects` and the body may be empty. If the rest shape does not
/// fit, it throws an `InputError` that names `origin`.
Guide make_guide(const Mesh& first, const Mesh& rest, std::span<const std::int32_t> objects,
                 const MeshSearch& body, const std::string& origin);

}  // namespace weft
