#include "framework/geometry/body.hpp"

#include <algorithm>

#include "framework/geometry/distance.hpp"
#include "framework/geometry/predicates.hpp"

namespace weft {

double segment_triangle_gap(const Vec3& p, const Vec3& q, const std::array<Vec3, 3>& triangle) {
  const auto& [a, b, c] = triangle;
  if (segment_meets_triangle(p, q, a, b, c)) return 0;
  double least = HUGE_VAL;
  for (const Closest& closest :
       {point_triangle(p, a, b, c), point_triangle(q, a, b, c), edge_edge(p, q, a, b),
        edge_edge(p, q, b, c), edge_edge(p, q, c, a)})
    least = std::min(least, squared_norm(closest.separation));
  return std::sqrt(least);
}

bool is_within(const MeshSearch& body, const Vec3& p, const Vec3& q, double distance) {
  bool is_near = false;
  body.tree().near({min(p, q), max(p, q)}, distance, [&](std::int32_t t) {
    is_near = is_near ||
              segment_triangle_gap(p, q, corners_of(body.mesh().triangles, body.mesh().points, t)) <
                  distance;
  });
  return is_near;
}

Vec3 stop_short_of(const MeshSearch& body, const Vec3& base, const Vec3& goal, double clearance) {
  if (base == goal || body.mesh().triangles.empty()) return goal;
  double share = 1;
  body.tree().near({min(base, goal), max(base, goal)}, clearance, [&](std::int32_t t) {
    const auto [a, b, c] = corners_of(body.mesh().triangles, body.mesh().points, t);
    const Vec3 normal = unit_or_zero(cross(b - a, c - a));
    double from = dot(base - a, normal), to = dot(goal - a, normal);
    if (std::min(from, to) > clearance || std::max(from, to) < -clearance) return;
    const bool passes =
        from * to < 0 &&
        norm(point_triangle(base + from / (from - to) * (goal - base), a, b, c).separation) <=
            1e-9 * norm(b - a);
    from = passes ? std::abs(from) : norm(point_triangle(base, a, b, c).separation);
    to = passes ? -std::abs(to) : norm(point_triangle(goal, a, b, c).separation);
    if (to < std::min(clearance, from))
      share = std::min(share, std::max(0.0, from - clearance) / (from - to));
  });
  return share == 1 ? goal : base + share * (goal - base);
}

}  // namespace weft
