#include "framework/model/free_bodies.hpp"

#include <algorithm>

namespace weft {

std::vector<VertexId> mass_point_ids(const Model& model) {
  std::vector<VertexId> ids;
  for (const Object& object : model.objects) {
    for (int k = 4; k > 0 && object.is_free(); --k)
      ids.push_back(object.first_vertex + object.vertex_count - k);
  }
  return ids;
}

void find_free_bodies(Model& model) {
  model.free_bodies.clear();
  for (std::int32_t index = 0; index < std::ssize(model.objects); ++index) {
    if (model.objects[index].is_free()) model.free_bodies.push_back({index});
  }
  for (LocalIndex v = 0; v < model.first_obstacle_vertex(); ++v) {
    const Vertex& vertex = model.mesh.vertices[v];
    if (const Object& object = model.object_of(v); object.is_mass_point(vertex.id))
      std::ranges::find(model.free_bodies, vertex.object, &FreeBody::object)
          ->points[object.first_vertex + object.vertex_count - 1 - vertex.id] = v;
  }
}

Transform pose_of(const Model& model, const FreeBody& body, std::span<const Vec3> x) {
  const Object& object = model.objects[body.object];
  const Freedom& freedom = model.scene.obstacles[object.spec].freedom;
  Vec3 centre = body.centre(x), rest_centre;
  for (const LocalIndex v : body.points) rest_centre += model.mesh.vertices[v].rest / 4;
  for (int axis = 0; axis < 3; ++axis) {
    if (!freedom.shifts[axis]) centre[axis] = object.placement(rest_centre)[axis];
  }

  Mat3 turn = object.placement.linear;
  if (freedom.turns) {
    std::array<Vec3, 4> rest;
    std::ranges::transform(body.points, rest.begin(),
                           [&](LocalIndex v) { return model.mesh.vertices[v].rest; });
    turn = body.frame(x) * inverse(FreeBody{0, {0, 1, 2, 3}}.frame(rest));
    // Higham's (1986) iteration for the nearest rotation, which converges quadratically.
    for (int k = 0; k < 12; ++k) turn = 0.5 * (turn + transpose(inverse(turn)));
  }
  return {turn, centre - turn * rest_centre};
}

void make_rigid(const Model& model, std::span<Vec3> x) {
  std::vector<Transform> poses(model.objects.size());
  for (const FreeBody& body : model.free_bodies) poses[body.object] = pose_of(model, body, x);
  for (LocalIndex v = 0; v < model.first_obstacle_vertex() && !model.free_bodies.empty(); ++v) {
    if (const Vertex& vertex = model.mesh.vertices[v]; model.object_of(v).is_free())
      x[v] = poses[vertex.object](vertex.rest);
  }
}

}  // namespace weft
