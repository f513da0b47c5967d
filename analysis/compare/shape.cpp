#include "analysis/compare/shape.hpp"

#include <numbers>

#include "framework/geometry/adjacency.hpp"

namespace weft {
namespace {

Mesh oriented(Mesh mesh, std::vector<std::int32_t>& twins) {
  twins = orient(mesh).twins;
  return mesh;
}

}  // namespace

Shape::Shape(const SeriesFrame& frame)
    : search(oriented(frame.cloth, twins)),
      rest(frame.rest),
      objects(frame.objects()),
      normals(vertex_normals(mesh().triangles, mesh().points)) {
  objects.resize(rest.size());
  for (std::int64_t t = 0; t < std::ssize(mesh().triangles); ++t) {
    const Vec3 face = area_vector(corners_of(mesh().triangles, mesh().points, t));
    faces.push_back(unit_or_zero(face));
    area += areas.emplace_back(norm(face));
  }
}

Shape::Locator::Locator(const Shape& from, const Shape& to)
    : from_(from), to_(to), is_same_(is_same_mesh(from.mesh(), to.mesh())) {
  if (!is_same_ && !from.rest.empty() && !to.rest.empty() && !to.rest_search_)
    to.rest_search_ =
        std::make_unique<RestSearch>(Mesh{to.rest, to.mesh().triangles, {}}, to.objects);
}

std::optional<Place> Shape::Locator::operator()(const Place& place) {
  if (is_same_) return place;
  if (from_.rest.empty() || to_.rest.empty()) return std::nullopt;
  const Triangles triangles = from_.mesh().triangles;
  const auto [found, distance] = to_.rest_search_->find(
      blend(triangles, from_.rest, place), from_.objects[triangles[place.triangle][0]], hint_);
  hint_ = found.triangle;
  return distance <= to_.rest_search_->tolerance() ? std::optional(found) : std::nullopt;
}

Vec3 gradient_on(const std::array<Vec3, 3>& corners, const Vec3& values) {
  const Vec3 u = corners[1] - corners[0], v = corners[2] - corners[0], normal = cross(u, v);
  return squared_norm(normal) > 0
             ? cross((values.y - values.x) * v - (values.z - values.x) * u, normal) /
                   squared_norm(normal)
             : Vec3{};
}

double degrees_between(const Vec3& a, const Vec3& b) {
  return std::atan2(norm(cross(a, b)), std::abs(dot(a, b))) * 180 / std::numbers::pi;
}

}  // namespace weft
