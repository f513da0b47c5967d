#pragma once

#include "framework/core/lanes.hpp"
#include "framework/geometry/distance.hpp"

namespace weft {

/// `Closest` for a pair in each lane. The functions here follow those of distance.hpp, without
/// their branches, which the pairs of a crumpled cloth make hard to predict.
struct ClosestLanes {
  std::array<Lanes, 4> weights;
  Vec3Lanes separation;

  Closest operator[](int lane) const {
    return {{weights[0][lane], weights[1][lane], weights[2][lane], weights[3][lane]},
            in_lane(separation, lane)};
  }
};

/// Clamps a quotient to [0, 1]. It is 0 unless the divisor is positive.
inline Lanes unit_quotient(Lanes dividend, Lanes divisor) {
  return choose(divisor > 0, min(max(dividend / divisor, 0), 1), 0);
}

[[gnu::always_inline]] inline ClosestLanes point_triangle(const std::array<Vec3Lanes, 4>& x) {
  const Vec3Lanes u = x[2] - x[1], v = x[3] - x[1], r = x[0] - x[1], normal = cross(u, v);
  const Vec3Lanes scaled = (1 / dot(normal, normal)) * normal;
  const Lanes s = dot(cross(r, v), scaled), t = dot(cross(u, r), scaled);
  const std::array<Lanes, 3> inside{s + t - 1, -s, -t};
  ClosestLanes best{{1, inside[0], inside[1], inside[2]}, dot(r, normal) * scaled};
  Lanes least = HUGE_VAL;
#pragma GCC unroll 3
  for (int k = 0; k < 3; ++k) {
    const int i = 1 + (k + 1) % 3, j = 1 + (k + 2) % 3;
    const Vec3Lanes from = x[0] - x[i], side = x[j] - x[i];
    const Lanes along = unit_quotient(dot(from, side), dot(side, side));
    const Vec3Lanes separation = from - along * side;
    const Lanes distance2 = squared_norm(separation);
    // A flat triangle gives NaN, so that every side counts.
    const Lanes::Mask is_best = ~(inside[k].raw <= 0) & (distance2 < least);
    least = choose(is_best, distance2, least);
    best.separation = choose(is_best, separation, best.separation);
    best.weights[1 + k] = choose(is_best, 0, best.weights[1 + k]);
    best.weights[i] = choose(is_best, along - 1, best.weights[i]);
    best.weights[j] = choose(is_best, -along, best.weights[j]);
  }
  return best;
}

[[gnu::always_inline]] inline ClosestLanes edge_edge(const std::array<Vec3Lanes, 4>& x) {
  const Vec3Lanes u = x[1] - x[0], v = x[3] - x[2], r = x[0] - x[2], normal = cross(u, v);
  const Lanes first = unit_quotient(dot(cross(v, r), normal), dot(normal, normal)),
              t = unit_quotient(dot(r + first * u, v), dot(v, v)),
              s = unit_quotient(dot(t * v - r, u), dot(u, u));
  return {{1 - s, s, t - 1, -t}, r + s * u - t * v};
}

}  // namespace weft
