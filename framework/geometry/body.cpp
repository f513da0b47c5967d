#include "framework/geometry/body.hpp"

#include <algorithm>

#include "framework/geometry/distance.hpp"

namespace weft {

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
