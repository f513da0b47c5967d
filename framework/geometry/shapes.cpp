#include "framework/geometry/shapes.hpp"

#include <map>

#include "framework/geometry/transform.hpp"

namespace weft {

Mesh capsule_mesh(const Vec3& from, const Vec3& to, double radius, int bands) {
  const VertexId around = 4 * bands;
  const Vec3 axis = from == to ? Vec3{0, 0, 1} : normalized(to - from);
  const Vec3 u = perpendicular(axis), v = cross(axis, u);
  Mesh mesh;
  const auto add_ring = [&](const Vec3& centre, VertexId band) {
    const double latitude = radians(90.0 * static_cast<double>(band) / bands);
    for (VertexId k = 0; k < around; ++k) {
      const double longitude = radians(360.0 * static_cast<double>(k) / (4 * bands));
      const Vec3 outward = std::cos(longitude) * u + std::sin(longitude) * v;
      mesh.points.push_back(centre +
                            radius * (std::cos(latitude) * outward + std::sin(latitude) * axis));
    }
  };
  for (VertexId band = 1 - bands; band <= 0; ++band) add_ring(from, band);
  for (VertexId band = from == to ? 1 : 0; band < bands; ++band) add_ring(to, band);

  const auto pole = static_cast<VertexId>(mesh.points.size()), last_ring = pole - around;
  mesh.points.insert(mesh.points.end(), {from - radius * axis, to + radius * axis});
  for (VertexId k = 0; k < around; ++k) {
    const VertexId next = (k + 1) % around;
    mesh.triangles.push_back({pole, next, k});
    mesh.triangles.push_back({pole + 1, last_ring + k, last_ring + next});
    for (VertexId ring = 0; ring < last_ring; ring += around) {
      mesh.triangles.push_back({ring + k, ring + next, ring + around + next});
      mesh.triangles.push_back({ring + k, ring + around + next, ring + around + k});
    }
  }
  return mesh;
}

Mesh square_mesh(const Vec3& centre, const Vec3& normal, double side) {
  const Vec3 u = side / 2 * perpendicular(normal), v = cross(normalized(normal), u);
  return {
      {centre - u - v, centre + u - v, centre + u + v, centre - u + v}, {{0, 1, 2}, {0, 2, 3}}, {}};
}

Mesh merge_coincident(const Mesh& given) {
  Mesh mesh;
  std::map<std::array<double, 3>, VertexId> numbers;
  for (std::array<VertexId, 3> corners : given.triangles) {
    const Vec3 &a = given.points[corners[0]], &b = given.points[corners[1]],
               &c = given.points[corners[2]];
    if (a == b || b == c || c == a) continue;
    for (VertexId& v : corners) {
      const Vec3& point = given.points[v];
      v = numbers.try_emplace({point.x, point.y, point.z}, std::ssize(mesh.points)).first->second;
      if (v == std::ssize(mesh.points)) mesh.points.push_back(point);
    }
    mesh.triangles.push_back(corners);
  }
  return mesh;
}

void append(Mesh& whole, const Mesh& part) {
  const auto first = static_cast<VertexId>(whole.points.size());
  whole.points.insert(whole.points.end(), part.points.begin(), part.points.end());
  for (const auto& [a, b, c] : part.triangles)
    whole.triangles.push_back({first + a, first + b, first + c});
}

}  // namespace weft
