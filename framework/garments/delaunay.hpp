#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "framework/core/vec.hpp"

namespace weft {

/// A corner of a polygon in the plane z = 0, and the side from it to the next.
struct RimPoint {
  Vec3 point;
  /// Whether the point is on a seam. No inner edge of the mesh may join two such points.
  bool is_sewn = false;
};

struct PlaneMesh {
  /// The corners of the polygons come first, in their order.
  std::vector<Vec3> points;
  /// Their corners run anticlockwise.
  std::vector<std::array<std::int32_t, 3>> triangles;
  /// Lists, by their first points, the sides that are too long for the triangles beside them.
  std::vector<std::int32_t> crowded;
};

/// Triangulates the region inside an odd number of the polygons, which must not touch or cross. The
/// constrained Delaunay mesh has edges of about `edge_length` and angles of at least 25 degrees,
/// except in sharper corners and beside `crowded` sides (Ruppert 1995). It never splits a side,
/// because the caller may have to split the other side of a seam with it.
///
/// The last rows of `rims` may be lines inside that region, which become edges of the mesh too.
/// Each has a flag in `are_lines_closed`, and one that is open has no side from its last point.
PlaneMesh fill_polygons(const std::vector<std::vector<RimPoint>>& rims, double edge_length,
                        const std::vector<bool>& are_lines_closed = {});

}  // namespace weft
