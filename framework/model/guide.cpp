#include "framework/model/guide.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "framework/core/error.hpp"

namespace weft {
namespace {

/// For each connected part, a number that is negative if it faces the body, or else its own middle.
std::vector<double> outwardness(const Mesh& posed, const Adjacency& adjacency,
                                const MeshSearch& body) {
  const std::size_t count = std::ranges::max(adjacency.parts) + 1;
  std::vector<double> areas(count), sums(count);
  std::vector<Vec3> moments(count), faces(posed.triangles.size());
  for (std::int32_t t = 0; t < std::ssize(faces); ++t) {
    faces[t] = area_vector(corners_of(posed.triangles, posed.points, t));
    areas[adjacency.parts[t]] += norm(faces[t]);
    moments[adjacency.parts[t]] += norm(faces[t]) * point_at(posed, centre_of(t));
  }
  for (std::int32_t t = 0; t < std::ssize(faces); ++t) {
    const std::int32_t part = adjacency.parts[t];
    const Vec3 centre = point_at(posed, centre_of(t));
    const double size = std::sqrt(areas[part]);
    if (const auto [place, distance] = body.closest(centre); std::isfinite(distance)) {
      sums[part] += dot(faces[t], unit_or_zero(centre - point_at(body.mesh(), place))) /
                    (distance + size / 100);
    } else if (size > 0) {
      // A nearly flat part keeps its winding.
      sums[part] +=
          dot(faces[t], centre - moments[part] / areas[part]) + 0.02 * size * norm(faces[t]);
    }
  }
  return sums;
}

/// The mesh's own coordinates; or its plan, if it is flat; or else a cell for each triangle.
void lay_out_texture(Mesh& mesh, bool is_one_object) {
  const Vec3 size = extent_of(mesh).size();
  if (mesh.uv.empty()) {
    const bool is_flat = is_one_object && size.z <= 1e-9 * norm(size);
    const double across = std::ceil(std::sqrt(mesh.triangles.size()));
    for (std::int32_t t = 0; t < std::ssize(mesh.triangles); ++t) {
      const auto [a, b, c] = corners_of(mesh.triangles, mesh.points, t);
      const double u = std::fmod(t, across), v = std::floor(t / across);
      mesh.uv.push_back(
          is_flat ? std::array<Vec2, 3>{{{a.x, a.y}, {b.x, b.y}, {c.x, c.y}}}
                  : std::array<Vec2, 3>{{{u + 1, v + 1}, {u + 1.8, v + 1}, {u + 1, v + 1.8}}});
    }
  } else if (std::ranges::all_of(mesh.uv, [](const auto& uv) {
               return std::ranges::all_of(uv, [](const Vec2& p) {
                 return std::min(p.x, p.y) >= 0 && std::max(p.x, p.y) <= 1;
               });
             })) {
    return;
  }
  Box box;
  for (const auto& uv : mesh.uv) {
    for (const Vec2& p : uv) box.add(Vec3{p.x, p.y, 0});
  }
  const double side = std::max({box.size().x, box.size().y, 1e-300});
  for (auto& uv : mesh.uv) {
    for (Vec2& p : uv) p = {(p.x - box.low.x) / side, (p.y - box.low.y) / side};
  }
}

}  // namespace

std::vector<Vec3> Guide::positions(std::span<const Vec3> points) const {
  std::vector<Vec3> x(sources.size());
  std::ranges::transform(sources, x.begin(), [&](VertexId v) { return points[v]; });
  return x;
}

Guide make_guide(const Mesh& first, const Mesh& rest, std::span<const std::int32_t> objects,
                 const MeshSearch& body, const std::string& origin) {
  if (rest.triangles.size() != first.triangles.size() || first.triangles.empty())
    throw InputError(
        fmt::format("{}: this has {} triangles, and the animation has {}; give a rest shape with "
                    "the same triangles",
                    origin, rest.triangles.size(), first.triangles.size()));
  Mesh posed{first.points, first.triangles, rest.uv.empty() ? first.uv : rest.uv};
  const Adjacency parts = orient(posed);
  const std::vector<double> outward = outwardness(posed, parts, body);

  Guide guide;
  std::vector<VertexId> numbers(first.points.size(), -1);
  for (std::int32_t t = 0; t < std::ssize(posed.triangles); ++t) {
    if (outward[parts.parts[t]] < 0) turn_over(posed, t);
    auto& corners = guide.rest.emplace_back(corners_of(rest.triangles, rest.points, t));
    if (posed.triangles[t] != first.triangles[t]) std::swap(corners[1], corners[2]);
    if (!(norm(area_vector(corners)) > 1e-12 * squared_norm(corners[1] - corners[0])))
      throw InputError(fmt::format(
          "{}: triangle {} has no area at rest; remove it, or give another rest shape", origin, t));
    for (const VertexId v : posed.triangles[t]) numbers[v] = 0;
  }
  for (VertexId v = 0; v < std::ssize(numbers); ++v) {
    if (numbers[v] < 0) continue;
    numbers[v] = std::ssize(guide.sources);
    guide.sources.push_back(v);
    guide.objects.push_back(objects.empty() ? 0 : objects[v]);
  }
  guide.mesh = {guide.positions(rest.triangles == first.triangles ? rest.points : first.points),
                posed.triangles, posed.uv};
  for (auto& corners : guide.mesh.triangles) {
    for (VertexId& v : corners) v = numbers[v];
  }
  lay_out_texture(guide.mesh, std::ranges::min(guide.objects) == std::ranges::max(guide.objects));
  guide.adjacency = orient(guide.mesh);
  return guide;
}

}  // namespace weft
