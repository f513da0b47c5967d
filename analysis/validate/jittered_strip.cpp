#include "analysis/validate/jittered_strip.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "framework/geometry/predicates.hpp"

namespace weft {
namespace {

/// Bowyer and Watson's insertion, in quadratic time, which is ample for a strip.
std::vector<std::array<VertexId, 3>> delaunay(std::vector<Vec3> points, double far) {
  const VertexId count = std::ssize(points);
  points.insert(points.end(), {{-far, -far, 0}, {far, -far, 0}, {0, far, 0}});
  // On a paraboloid, a point in a triangle's circle is one below its plane.
  for (Vec3& p : points) p.z = p.x * p.x + p.y * p.y;
  std::vector<std::array<VertexId, 3>> triangles{{count, count + 1, count + 2}};
  for (VertexId p = 0; p < count; ++p) {
    std::set<std::pair<VertexId, VertexId>> rim;
    std::erase_if(triangles, [&](const std::array<VertexId, 3>& t) {
      if (orientation(points[t[0]], points[t[1]], points[t[2]], points[p]) >= 0) return false;
      for (int k = 0; k < 3; ++k) {
        if (rim.erase({t[(k + 1) % 3], t[k]}) == 0) rim.insert({t[k], t[(k + 1) % 3]});
      }
      return true;
    });
    for (const auto& [a, b] : rim) triangles.push_back({a, b, p});
  }
  std::erase_if(triangles, [&](const auto& t) { return std::ranges::max(t) >= count; });
  return triangles;
}

}  // namespace

Mesh jittered_strip(const Vec2& size, double spacing, double angle) {
  const auto nx = static_cast<int>(std::lround(size.x / spacing)),
             ny = static_cast<int>(std::lround(size.y / spacing));
  Mesh mesh;
  for (int i = 0; i <= nx; ++i) {
    for (int j = 0; j <= ny; j += i == 0 || i == nx ? 1 : ny)
      mesh.points.push_back({size.x * i / nx, size.y * j / ny, 0});
  }
  std::mt19937_64 engine(1);
  const auto jitter = [&] { return 0.3 * (std::ldexp(engine(), -63) - 1); };
  for (int i = -nx - ny; i <= nx + ny; ++i) {
    for (int j = -nx - ny; j <= nx + ny; ++j) {
      const double u = spacing * (i + jitter()), v = spacing * (j + jitter());
      const Vec3 p{u * std::cos(angle) - v * std::sin(angle),
                   u * std::sin(angle) + v * std::cos(angle), 0};
      if (std::min({p.x, p.y, size.x - p.x, size.y - p.y}) > 0.55 * spacing)
        mesh.points.push_back(p);
    }
  }
  mesh.triangles = delaunay(mesh.points, 100 * (size.x + size.y));
  const VertexId back = std::ssize(mesh.points);
  for (VertexId j = 0; j <= ny; ++j) {
    mesh.points.push_back({-spacing, mesh.points[j].y, 0});
    if (j > 0)
      mesh.triangles.insert(mesh.triangles.end(),
                            {{back + j - 1, j - 1, j}, {back + j - 1, j, back + j}});
  }
  return mesh;
}

}  // namespace weft
