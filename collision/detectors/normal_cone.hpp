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

/// Collects normals of any length, several at a time.
class NormalBounds {
 public:
  /// A zero normal, or one whose squared length is below `least_norm2`, counts as every direction.
  void add(const Vec3Lanes& normals, Lanes least_norm2 = 0) {
    const Lanes square = dot(normals, normals);
    has_short_ = has_short_ || any(square < max(least_norm2, 1e-280));
    const Vec3Lanes units = (1 / sqrt(max(square, 1e-280))) * normals;
    low_ = {min(low_.x, units.x), min(low_.y, units.y), min(low_.z, units.z)};
    high_ = {max(high_.x, units.x), max(high_.y, units.y), max(high_.z, units.z)};
  }
  NormalBox box() const {
    if (has_short_) return {};
    const auto least = [](Lanes a) {
      return static_cast<float>(std::min({a[0], a[1], a[2], a[3]}));
    };
    return {Float8{least(low_.x), least(low_.y), least(low_.z), 0, least(-high_.x), least(-high_.y),
                   least(-high_.z), 0}};
  }

 private:
  Vec3Lanes low_{1, 1, 1}, high_{-1, -1, -1};
  bool has_short_ = false;
};

}  // namespace weft
