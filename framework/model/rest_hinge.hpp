#pragma once

#include <optional>

#include "framework/geometry/hinge.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// A side of a triangle that has a neighbour.
struct RestHinge {
  /// The side's ends, the triangle's third corner, and the neighbour's.
  std::array<LocalIndex, 4> vertices;
  double angle, length;
  /// The area of those of its two triangles that can bend. A fully pinned one is rigid, and leaves
  /// the whole angle to its neighbour.
  double area;
  /// How the angle changes as each vertex lifts out of the plane, when the hinge lies flat.
  std::array<double, 4> flat_slopes;
};

/// The neighbour's third corner across the side from corner k to the next, or `no_index`.
LocalIndex vertex_across(const LocalMesh& mesh, const Triangle& triangle, int k);

/// Returns the hinge on the side from corner k to the next, if any. Where the rest shape
/// is cut apart, it is flat at rest.
std::optional<RestHinge> rest_hinge(const Model& model, const Triangle& triangle, int k);

}  // namespace weft
