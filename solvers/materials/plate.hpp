#pragma once

#include "framework/model/fabric.hpp"
#include "framework/model/local_mesh.hpp"

namespace weft {

/// K in the bending energy t . K t / 2 of a triangle, where t[k] is how far the normal at the
/// middle of side k has turned from the triangle's own. The shape operator is S = sum of t[k] l / A
/// m m^T, with m across side k, and the energy is A D ((1 - nu) tr S^2 + nu (tr S)^2) / 2.
inline Mat3 plate_stiffness(const Triangle& triangle, const Fabric& fabric) {
  std::array<Vec3, 3> sides;
  for (int k = 0; k < 3; ++k) sides[k] = triangle.rest[(k + 1) % 3] - triangle.rest[k];
  const double scale = fabric.bending_stiffness() / triangle.rest_area();
  Mat3 stiffness;
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      const double lengths = norm(sides[i]) * norm(sides[j]),
                   cosine = dot(sides[i], sides[j]) / lengths;
      stiffness[i][j] = scale * lengths * ((1 - fabric.poisson) * cosine * cosine + fabric.poisson);
    }
  }
  return stiffness;
}

/// Lets the normal at side k turn freely, so that the side carries no moment.
inline Mat3 with_free_side(const Mat3& stiffness, int k) {
  return stiffness - outer(stiffness[k], stiffness[k] / stiffness[k][k]);
}

}  // namespace weft
