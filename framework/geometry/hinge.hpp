#pragma once

#include <array>
#include <cmath>

#include "framework/core/vec.hpp"

namespace weft {

/// The angle, in (-pi, pi], between the triangles abc and bad. It is 0 when they are flat, and
/// negative when they fold towards the side that abc faces.
template <class T>
inline T hinge_angle(const Vector3<T>& a, const Vector3<T>& b, const Vector3<T>& c,
                     const Vector3<T>& d) {
  using std::atan2;
  const Vector3<T> edge = b - a, near = cross(edge, c - a), far = cross(d - a, edge);
  return atan2(-norm(edge) * dot(near, d - a), dot(near, far));
}

/// Returns the gradient of `hinge_angle` by a, b, c and d.
template <class T>
inline std::array<Vector3<T>, 4> hinge_gradient(const Vector3<T>& a, const Vector3<T>& b,
                                                const Vector3<T>& c, const Vector3<T>& d) {
  const Vector3<T> edge = b - a, near = cross(edge, c - a), far = cross(d - a, edge);
  const T length2 = dot(edge, edge), length = sqrt(length2);
  const Vector3<T> by_c = -length / dot(near, near) * near, by_d = -length / dot(far, far) * far;
  const Vector3<T> by_b = (dot(a - c, edge) * by_c + dot(a - d, edge) * by_d) / length2;
  return {-(by_b + by_c + by_d), by_b, by_c, by_d};
}

}  // namespace weft
