#include "objects/rigid/mass_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framework/core/error.hpp"
#include "framework/geometry/adjacency.hpp"

namespace weft {

MassSpread spread_of(const Capsule& capsule) {
  const auto& [from, to, r] = capsule;
  const double half = norm(to - from) / 2, cylinder = 2 * half, ends = 4 * r / 3;
  const double across = (cylinder * r * r / 4 + ends * r * r / 5) / (cylinder + ends),
               along = (cylinder * half * half / 3 +
                        ends * (half * half + 0.75 * half * r + r * r / 5)) /
                       (cylinder + ends);
  const Vec3 axis = unit_or_zero(to - from);
  return {0.5 * (from + to), Mat3::identity(across) + outer((along - across) * axis, axis)};
}

MassSpread spread_of(Mesh mesh) {
  if (mesh.triangles.empty())
    throw InputError(
        "a free body needs a closed mesh, and no triangle here has an area; export it again");
  const Adjacency adjacency = orient(mesh);
  if (const auto open = std::ranges::find(adjacency.twins, -1); open != adjacency.twins.end()) {
    const std::int64_t side = open - adjacency.twins.begin();
    const auto [x, y, z] = mesh.points[mesh.triangles[side / 3][side % 3]];
    throw InputError(
        fmt::format("a free body needs a closed mesh, with two triangles at each edge, and this "
                    "has not at ({:.4g}, {:.4g}, {:.4g}) m; close it there",
                    x, y, z));
  }
  // The solid is the sum of the signed tetrahedra from one point to the triangles.
  const Vec3 origin = mesh.points[mesh.triangles[0][0]];
  const auto corners = [&](std::size_t t) {
    const auto [a, b, c] = corners_of(mesh.triangles, mesh.points, static_cast<std::int64_t>(t));
    return Mat3{{a - origin, b - origin, c - origin}};
  };
  std::vector<double> parts(std::ranges::max(adjacency.parts) + 1);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t)
    parts[adjacency.parts[t]] += determinant(corners(t));
  double volume = 0;
  Vec3 first;
  Mat3 second;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const Mat3 p = corners(t);
    const Vec3 sum = p[0] + p[1] + p[2];
    const double part = std::copysign(1.0, parts[adjacency.parts[t]]) * determinant(p) / 6;
    volume += part;
    first += part / 4 * sum;
    second += part / 20 * (transpose(p) * p + outer(sum, sum));
  }
  const Vec3 centre = first / volume;
  const Mat3 covariance = 1 / volume * second - outer(centre, centre);
  if (!(determinant(covariance) >
        1e-14 * std::pow(covariance[0].x + covariance[1].y + covariance[2].z, 3)))
    throw InputError("a free body needs a volume, and this mesh is flat; give it some thickness");
  return {origin + centre, covariance};
}

std::array<Vec3, 4> mass_points(const MassSpread& spread) {
  // The covariance is L L^T, by Cholesky, and that of the tetrahedron below is the identity.
  const Mat3& c = spread.covariance;
  Mat3 l;
  for (int j = 0; j < 3; ++j) {
    l[j][j] = std::sqrt(c[j][j] - dot(l[j], l[j]));
    for (int i = j + 1; i < 3; ++i) l[i][j] = (c[i][j] - dot(l[i], l[j])) / l[j][j];
  }
  std::array<Vec3, 4> points{{{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}};
  for (Vec3& point : points) point = spread.centre + l * point;
  return points;
}

}  // namespace weft
