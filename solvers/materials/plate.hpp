#pragma once

#include "framework/model/rest_frame.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// K in the bending energy t . K t / 2 of a triangle, where t[k] is how far the normal at the
/// middle of side k has turned from the triangle's own. The curvature is the sum of t[k] l / A m
/// m^T, with m the unit vector across side k.
inline Mat3 plate_stiffness(const Triangle& triangle, double grain, const Fabric& fabric) {
  const std::array<Vec2, 3> gradients = warp_frame(triangle, grain).gradients();
  Mat3 curvatures;  // a row for each side
  for (int k = 0; k < 3; ++k) {
    const auto [x, y] = gradients[(k + 2) % 3];  // across side k, with the length l / 2A
    curvatures[k] = 2 / std::hypot(x, y) * Vec3{x * x, y * y, 2 * x * y};
  }
  return triangle.rest_area() * (curvatures * fabric.bending_law() * transpose(curvatures));
}

/// Lets the normal at side k turn freely, so that the side carries no moment.
inline Mat3 with_free_side(const Mat3& stiffness, int k) {
  return stiffness[k][k] > 0 ? stiffness - outer(stiffness[k], stiffness[k] / stiffness[k][k])
                             : stiffness;
}

}  // namespace weft
