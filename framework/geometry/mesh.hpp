#pragma once

#include <array>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// For each corner of a triangle, bit k is set if it is in the k-th of some named groups.
using CornerGroups = std::array<std::uint32_t, 3>;

/// A whole triangle mesh in one process: a file's content, an obstacle, or a frame under analysis.
struct Mesh {
  std::vector<Vec3> points;
  std::vector<std::array<VertexId, 3>> triangles;
  /// Texture coordinates at each triangle's corners, or empty. The vertices are not split where the
  /// texture is.
  std::vector<std::array<Vec2, 3>> uv;
  /// For each triangle, if the reader was asked for any groups.
  std::vector<CornerGroups> groups = {};
};

}  // namespace weft
