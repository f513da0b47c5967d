#pragma once

#include <optional>

#include "framework/model/model.hpp"

namespace weft {

/// The angle, in (-pi, pi], between the triangles abc and bad. It is 0 when they are flat, and
/// negative when they fold towards the side that abc faces.
inline double hinge_angle(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d) {
  const Vec3 edge = b - a, near = cross(edge, c - a), far = cross(d - a, edge);
  return std::atan2(-norm(edge) * dot(near, d - a), dot(near, far));
}

/// By a, b, c and d.
inline std::array<Vec3, 4> hinge_gradient(const Vec3& a, const Vec3& b, const Vec3& c,
                                          const Vec3& d) {
  const Vec3 edge = b - a, near = cross(edge, c - a), far = cross(d - a, edge);
  const double length2 = dot(edge, edge), length = std::sqrt(length2);
  const Vec3 by_c = -length / dot(near, near) * near, by_d = -length / dot(far, far) * far;
  const Vec3 by_b = (dot(a - c, edge) * by_c + dot(a - d, edge) * by_d) / length2;
  return {-(by_b + by_c + by_d), by_b, by_c, by_d};
}

/// A side of a triangle that has a neighbour.
struct RestHinge {
  /// The side's ends, the triangle's third corner, and the neighbour's.
  std::array<LocalIndex, 4> vertices;
  double angle, length;
  /// Of the triangles that can bend. A fully pinned one is rigid, and leaves the whole angle to its
  /// neighbour.
  double area;
};

/// For the side from corner k to the next. A seam between two panels is flat at rest.
std::optional<RestHinge> rest_hinge(const Model& model, const Triangle& triangle, int k);

}  // namespace weft
