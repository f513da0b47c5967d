#include "solvers/materials/grain.hpp"

namespace weft {

RestFrame warp_frame(const Triangle& triangle, double grain) {
  const Vec3 a = triangle.rest[1] - triangle.rest[0], b = triangle.rest[2] - triangle.rest[0];
  const Vec3 normal = normalized(cross(a, b)), first = normalized(a), second = cross(normal, first);
  const auto& [p, q, r] = triangle.uv;
  const Vec2 s{q.x - p.x, q.y - p.y}, t{r.x - p.x, r.y - p.y};
  const double area = s.x * t.y - s.y * t.x;
  Vec3 u = area * (t.y * a - s.y * b), v = area * (s.x * b - t.x * a);
  if (!std::isnormal(area)) {
    u = std::abs(normal.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
    v = std::abs(normal.y) < 0.9 ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  }
  const double angle =
      std::atan2(dot(u, second), dot(u, first)) + (dot(cross(u, v), normal) < 0 ? -grain : grain);
  RestFrame frame(triangle.rest);
  frame.turn_to({std::cos(angle), std::sin(angle)});
  return frame;
}

}  // namespace weft
