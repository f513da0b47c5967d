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
  /// How each triangle tilts about the side when the hinge lies flat, as the side's ends and then
  /// that triangle's third corner lift out of the plane.
  std::array<Vec3, 2> tilt_slopes;

  /// How the angle changes as each of the four vertices lifts. It is the sum of the two tilts.
  std::array<double, 4> flat_slopes() const {
    const auto& [near, far] = tilt_slopes;
    return {near.x + far.x, near.y + far.y, near.z, far.z};
  }
};

/// The neighbour's third corner across the side from corner k to the next, or `no_index`.
LocalIndex vertex_across(const LocalMesh& mesh, const Triangle& triangle, int k);

/// Returns the hinge on the side from corner k to the next, if any. Where the rest shape
/// is cut apart, it is flat at rest.
std::optional<RestHinge> rest_hinge(const Model& model, const Triangle& triangle, int k);

}  // namespace weft
