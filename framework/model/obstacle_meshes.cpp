#include "framework/model/obstacle_meshes.hpp"

#include <algorithm>

#include "framework/geometry/shapes.hpp"

namespace weft {

Mesh display_mesh(const Model& model, const Object& obstacle, const Box& around) {
  const ObstacleSpec& spec = model.scene.obstacles[obstacle.spec];
  if (const Capsule* capsule = std::get_if<Capsule>(&spec.shape))
    return capsule_mesh(capsule->from, capsule->to, capsule->radius);
  if (const Plane* plane = std::get_if<Plane>(&spec.shape)) {
    const Vec3 centre = (around.centre() - obstacle.placement.shift) * obstacle.placement.linear;
    return square_mesh(centre - dot(centre - plane->point, plane->normal) * plane->normal,
                       plane->normal, 2 * norm(around.size()));
  }
  Mesh mesh = model.rest_mesh(obstacle);
  if (obstacle.radius == 0) return mesh;
  // Lines and points are many and thin, so a few faces will do for each.
  Mesh tubes;
  std::erase_if(mesh.triangles, [&](const std::array<VertexId, 3>& t) {
    if (t[1] == t[2])
      append(tubes, capsule_mesh(mesh.points[t[0]], mesh.points[t[1]], obstacle.radius, 2));
    return t[1] == t[2];
  });
  if (mesh.triangles.empty()) return tubes;
  append(mesh, tubes);
  return mesh;
}

std::vector<Vec3> carried_points(const Model& model, const Object& body, const Mesh& displayed,
                                 std::span<const Vec3> x) {
  const FreeBody& carrier = model.body_of(body);
  std::array<Vec3, 4> rest;
  std::ranges::transform(carrier.points, rest.begin(),
                         [&](LocalIndex v) { return model.mesh.vertices[v].rest; });
  const Mat3 map = carrier.frame(x) * inverse(FreeBody{0, {0, 1, 2, 3}}.frame(rest));
  std::vector<Vec3> points(displayed.points.size());
  std::ranges::transform(displayed.points, points.begin(),
                         [&](const Vec3& p) { return x[carrier.points[0]] + map * (p - rest[0]); });
  return points;
}

std::vector<Vec3> present_points(const Model& model, const Object& obstacle, const Mesh& displayed,
                                 double time, std::span<const Vec3> x) {
  if (obstacle.is_free()) return carried_points(model, obstacle, displayed, x);
  return obstacle.yields() ? whole_field(model, obstacle, x)
                           : wanted_points(model, obstacle, displayed, time);
}

std::vector<Vec3> wanted_points(const Model& model, const Object& obstacle, const Mesh& displayed,
                                double time) {
  if (obstacle.deforming) return model.deformed_points(obstacle, time);
  std::vector<Vec3> points(displayed.points.size());
  const Transform move = model.scene.obstacles[obstacle.spec].motion.at(model.clock(time));
  std::ranges::transform(displayed.points, points.begin(),
                         [&](const Vec3& p) { return move(obstacle.placement(p)); });
  return points;
}

std::vector<Vec3> whole_field(const Model& model, const Object& obstacle,
                              std::span<const Vec3> values) {
  std::vector<Vec3> all(obstacle.vertex_count);
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (&model.object_of(v) == &obstacle)
      all[model.mesh.vertices[v].id - obstacle.first_vertex] = values[v];
  }
  model.comm.sum_each(all);
  return all;
}

Mesh obstacles_now(const Model& model, double time, std::span<const Vec3> x, const Box& around) {
  Mesh all;
  for (const Object& object : model.objects) {
    if (!object.is_obstacle()) continue;
    Mesh mesh = display_mesh(model, object, around);
    mesh.points = present_points(model, object, mesh, time, x);
    append(all, mesh);
  }
  return all;
}

}  // namespace weft
