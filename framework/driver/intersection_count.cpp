#include "framework/driver/intersection_count.hpp"

#include "framework/contact/crossings.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/geometry/predicates.hpp"

namespace weft {
namespace {

/// The capsule's own vertices begin at `first`.
bool reaches_into(const Object& solid, const Vec3* first, const std::array<Vec3, 3>& corners) {
  const auto& [a, b, c] = corners;
  const Vec3 &from = first[0], &to = first[solid.vertex_count - 1];
  const auto is_inside = [&](const Closest& nearest) {
    return norm(nearest.separation) < solid.radius;
  };
  return is_inside(point_triangle(from, a, b, c)) ||
         (from != to &&
          (is_inside(point_triangle(to, a, b, c)) || is_inside(edge_edge(from, to, a, b)) ||
           is_inside(edge_edge(from, to, b, c)) || is_inside(edge_edge(from, to, c, a)) ||
           segment_meets_triangle(from, to, a, b, c)));
}

}  // namespace

std::unique_ptr<Detector> sure_detector(const Scene& scene) {
  std::unique_ptr<Detector> detector = scene.collision.detector(), backup = detector->backup();
  return std::move(backup ? backup : detector);
}

std::int64_t count_intersections(const Model& model, std::span<const Vec3> x) {
  const std::unique_ptr<Detector> detector = sure_detector(model.scene);
  std::int64_t count = 0;
  CrossingSearch(model, *detector).scan(x, [&](const Crossing& crossing) {
    count += model.mesh.owns(crossing.elements[0].vertices[0]) ? 1 : 0;
    return count >= most_counted_intersections;
  });
  for (const Object& solid : model.objects) {
    if (solid.is_free() ||
        (solid.shape != Object::Shape::plane && solid.shape != Object::Shape::capsule))
      continue;
    count += std::ranges::count_if(model.mesh.triangles, [&](const Triangle& triangle) {
      const auto [a, b, c] = triangle.vertices;
      if (!model.mesh.counts(triangle) || !model.is_cloth(a)) return false;
      return solid.shape == Object::Shape::plane
                 ? is_buried(model, solid, triangle.vertices, x)
                 : reaches_into(solid, &x[model.first_local(solid)], {x[a], x[b], x[c]});
    });
  }
  return std::min(model.comm.sum(count), most_counted_intersections);
}

}  // namespace weft
