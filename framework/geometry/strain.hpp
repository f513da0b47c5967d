#pragma once

#include "framework/core/vec.hpp"

namespace weft {

/// A rest triangle laid in a plane, with its first side along the first axis.
struct RestFrame {
  /// The gradients of the second and third corners' shape functions.
  Vec2 second, third;

  explicit RestFrame(const std::array<Vec3, 3>& rest) {
    const Vec3 u = rest[1] - rest[0], v = rest[2] - rest[0];
    const double length = norm(u), along = dot(u, v) / length, across = norm(cross(u, v)) / length;
    second = {1 / length, -along / (length * across)};
    third = {0, 1 / across};
  }

  /// The gradient of each corner's shape function, along and across a unit direction of this frame.
  std::array<Vec2, 3> gradients(const Vec2& along = {1, 0}) const {
    const auto turned = [&](const Vec2& g) {
      return Vec2{g.x * along.x + g.y * along.y, g.y * along.x - g.x * along.y};
    };
    const Vec2 b = turned(second), c = turned(third);
    return {{{-b.x - c.x, -b.y - c.y}, b, c}};
  }
  /// Makes a unit direction of this frame its first axis.
  void turn_to(const Vec2& along) {
    const std::array<Vec2, 3> turned = gradients(along);
    second = turned[1];
    third = turned[2];
  }
};

/// The two columns of a triangle's deformation gradient.
struct Deformation {
  Vec3 u, v;

  Deformation(const RestFrame& frame, const Vec3& a, const Vec3& b, const Vec3& c)
      : u(frame.second.x * (b - a) + frame.third.x * (c - a)),
        v(frame.second.y * (b - a) + frame.third.y * (c - a)) {}

  /// The principal stretches, the larger first.
  Vec2 stretches() const {
    const double uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), half = (uu - vv) / 2;
    const double larger = std::sqrt((uu + vv) / 2 + std::sqrt(half * half + uv * uv));
    return {larger, larger > 0 ? norm(cross(u, v)) / larger : 0};
  }
  /// The direction of the larger stretch, in the rest frame.
  Vec2 principal_direction() const {
    const double uv = dot(u, v), half = (dot(u, u) - dot(v, v)) / 2,
                 root = std::sqrt(half * half + uv * uv);
    const Vec2 d = half >= 0 ? Vec2{root + half, uv} : Vec2{uv, root - half};
    const double length = std::sqrt(d.x * d.x + d.y * d.y);
    return length > 0 ? Vec2{d.x / length, d.y / length} : Vec2{1, 0};
  }
};

}  // namespace weft
