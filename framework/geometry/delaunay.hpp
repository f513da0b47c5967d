#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "framework/core/vec.hpp"

namespace weft {

/// A corner of a polygon in the plane z = 0, and the side from it to the next.
struct RimPoint {
  Vec3 point;
  /// No inner edge may join two of these.
  bool is_sewn = false;
};

struct PlaneMesh {
  /// Those of the rims come first, in order.
  std::vector<Vec3> points;
  /// Anticlockwise.
  std::vector<std::array<std::int32_t, 3>> triangles;
  /// The first points of the sides that are too long for the triangles beside them.
  std::vector<std::int32_t> crowded;
};

/// Fills what lies inside an odd number of polygons, which neither touch nor cross, with a
/// constrained Delaunay triangulation. Its edges are about `edge_length` long, and its angles are
/// 25 degrees or more, but in sharper corners and beside crowded sides (Ruppert 1995). It splits no
/// side, since the caller may have to split another with it.
PlaneMesh fill_polygons(const std::vector<std::vector<RimPoint>>& rims, double edge_length);

}  // namespace weft
