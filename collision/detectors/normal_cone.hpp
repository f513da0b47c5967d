#pragma once

#include <algorithm>
#include <cmath>

#include "framework/core/lanes.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// The directions whose product with a unit `axis` is at least `cosine` (Provot 1997).
struct NormalCone {
  Vec3 axis{0, 0, 1};
  double cosine = -1;
};

/// A box around unit normals. Two merge in one instruction, where cones would need trigonometry.
struct NormalBox {
  /// Its lowest corner, and then minus its highest.
  Float8 bounds = Float8{} - 1;

  /// Returns the box of one normal of any length. That of a zero normal holds all directions.
  static NormalBox of(const Vec3& normal) {
    if (squared_norm(normal) == 0) return {};
    const Vec3 unit = normalized(normal);
    const auto x = static_cast<float>(unit.x), y = static_cast<float>(unit.y),
               z = static_cast<float>(unit.z);
    return {Float8{x, y, z, 0, -x, -y, -z, 0}};
  }

  /// Returns a cone around its unit vectors.
  NormalCone cone() const {
    const Vec3 low{bounds[0], bounds[1], bounds[2]}, high{-bounds[4], -bounds[5], -bounds[6]},
        centre = (low + high) / 2, half = (high - low) / 2;
    const double length = norm(centre);
    if (length < 1e-3) return {};
    const Vec3 axis = centre / length;
    // One bound comes from the box's furthest corner, and one from the ball around the box.
    return {axis, std::max(length - dot(max(axis, -axis), half),
                           (1 + length * length - squared_norm(half)) / (2 * length))};
  }
};

inline NormalBox merged(const NormalBox& a, const NormalBox& b) {
  return {min(a.bounds, b.bounds)};
}

}  // namespace weft
