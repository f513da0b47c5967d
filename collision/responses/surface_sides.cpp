#include "collision/responses/surface_sides.hpp"

#include <algorithm>

namespace weft {

namespace {

// Between a vertex's normal and those of its triangles. At a sharper crease it would mislead.
constexpr double least_normal_cosine = 0.9;

}  // namespace

SurfaceSides::SurfaceSides(const Surface& surface)
    : surface_(surface), outsides_(surface.model().objects.size()) {
  const Model& model = surface.model();
  for (const Triangle& triangle : model.mesh.triangles) triangles_.push_back(triangle.vertices);
  triangles_.insert(triangles_.end(), model.obstacle_triangles.begin(),
                    model.obstacle_triangles.end());
  std::vector<std::pair<LocalIndex, LocalIndex>> sides;
  for (const auto& [a, b, c] : triangles_) sides.insert(sides.end(), {{a, b}, {b, c}, {c, a}});
  std::ranges::sort(sides);

  std::vector<double> volumes(outsides_.size());
  for (const auto& [a, b, c] : model.obstacle_triangles) {
    const std::vector<Vertex>& vertices = model.mesh.vertices;
    volumes[vertices[a].object] += dot(vertices[a].rest, cross(vertices[b].rest, vertices[c].rest));
  }
  for (std::size_t k = 0; k < sides.size(); ++k) {
    const auto [a, b] = sides[k];
    const bool is_repeated = k > 0 && sides[k - 1] == sides[k];
    if (is_repeated) unoriented_.insert(unoriented_.end(), {a, b});
    if (is_repeated || !std::ranges::binary_search(sides, std::pair(b, a)))
      volumes[model.mesh.vertices[a].object] = 0;
  }
  std::ranges::transform(volumes, outsides_.begin(), [](double volume) {
    return volume == 0 ? 0 : std::copysign(1.0, volume);
  });
}

VertexField SurfaceSides::normals(std::span<const Vec3> x) const {
  VertexField normals(surface_.model().vertex_count());
  for (const auto& corners : triangles_) {
    const Vec3 normal = cross(x[corners[1]] - x[corners[0]], x[corners[2]] - x[corners[0]]);
    for (const LocalIndex v : corners) normals[v] += normal;
  }
  for (const LocalIndex v : unoriented_) normals[v] = {};
  for (Vec3& normal : normals) normal = squared_norm(normal) > 0 ? normalized(normal) : Vec3{};
  for (const auto& corners : triangles_) {
    const Vec3 face = cross(x[corners[1]] - x[corners[0]], x[corners[2]] - x[corners[0]]);
    for (const LocalIndex v : corners) {
      if (v < surface_.model().owned_count() &&
          dot(normals[v], face) < least_normal_cosine * norm(face))
        normals[v] = {};
    }
  }
  surface_.spread(normals);
  return normals;
}

}  // namespace weft
