#include <algorithm>

#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/mesh_search.hpp"
#include "framework/model/model.hpp"
#include "framework/model/pin_schedule.hpp"

namespace weft {

namespace {

PinGrip grip_of(const Model& model, LocalIndex v) {
  const bool is_late = !model.grips.empty() && model.grips[v].time > 0 && model.pin_of(v) >= 0;
  return is_late ? model.grips[v] : PinGrip{model.start(v), 0};
}

/// The point that a motion must move, to give the target of a vertex that it drives.
Vec3 anchor_of(const Model& model, LocalIndex v, const Motion& motion) {
  const auto [point, time] = grip_of(model, v);
  return time > 0 ? inverse(motion.at(time))(point) : point;
}

/// Sets the targets of the followers that are driven, or else of those that soft pins hold.
void place_followers(const Model& model, const Object& object, std::span<const Vec3> points,
                     bool are_driven, std::span<Vec3> x) {
  const Triangles triangles = object.deforming->mesh().triangles;
  const std::vector<Vec3> normals = vertex_normals(triangles, points);
  for (const auto& [v, attachment] : object.followers) {
    if (model.is_driven(v) == are_driven) x[v] = attachment.on({triangles, points, normals});
  }
}

}  // namespace

Transform Model::carriage(const Object& obstacle, double time) const {
  return scene.obstacles[obstacle.spec].motion.at(clock(time)) * obstacle.placement;
}

std::vector<Vec3> Model::deformed_points(const Object& obstacle, double time) const {
  std::vector<Vec3> points = obstacle.deforming->points(clock(time));
  std::ranges::transform(points, points.begin(), carriage(obstacle, time));
  return points;
}

void Model::set_targets(double time, std::span<Vec3> x) const {
  std::vector<Transform> moves;
  moves.reserve(motions.size());
  for (const Motion& motion : motions) moves.push_back(motion.at(clock(time)));
  for (LocalIndex v = 0; v < vertex_count(); ++v) {
    if (const std::int32_t motion = mesh.vertices[v].motion; motion >= 0 && !object_of(v).deforming)
      x[v] = moves[motion](anchor_of(*this, v, motions[motion]));
  }
  for (LocalIndex v = 0; v < first_obstacle_vertex() && !drags.empty(); ++v) {
    if (mesh.vertices[v].motion != still_motion()) continue;
    if (const auto drag = drags.find(mesh.vertices[v].id); drag != drags.end())
      x[v] = drag->second.at(time);
  }
  for (const Object& object : objects) {
    if (!object.deforming || (object.yields() && object.followers.empty())) continue;
    const std::vector<Vec3> points = deformed_points(object, time);
    if (!object.yields()) std::ranges::copy(points, x.begin() + first_local(object));
    if (!object.followers.empty()) place_followers(*this, object, points, true, x);
  }
}

void Model::set_soft_targets(double time, std::span<Vec3> x) const {
  for (LocalIndex v = 0; v < std::ssize(soft_pins); ++v) {
    if (const int pin = pin_of(v); pin >= 0 && !is_driven(v))
      x[v] = motions[pin].at(clock(time))(anchor_of(*this, v, motions[pin]));
  }
  for (const Object& object : objects) {
    if (!object.followers.empty())
      place_followers(*this, object, deformed_points(object, time), false, x);
  }
}

std::vector<Mat3> Model::driven_turns(double time) const {
  std::vector<Mat3> of_motions(motions.size()), turns(first_obstacle_vertex());
  std::ranges::transform(motions, of_motions.begin(),
                         [&](const Motion& motion) { return motion.at(clock(time)).linear; });
  for (LocalIndex v = 0; v < first_obstacle_vertex(); ++v) {
    if (is_driven(v)) turns[v] = of_motions[mesh.vertices[v].motion];
  }
  for (const Object& object : objects) {
    if (object.followers.empty()) continue;
    const Triangles triangles = object.deforming->mesh().triangles;
    const std::vector<Vec3> points = deformed_points(object, time),
                            normals = vertex_normals(triangles, points);
    for (const auto& [v, attachment] : object.followers)
      turns[v] = attachment.turn({triangles, points, normals});
  }
  return turns;
}

void Model::set_yielding_targets(double time, std::span<Vec3> x) const {
  for (const Object& object : objects) {
    if (!object.yields()) continue;
    std::vector<LocalIndex> local;
    std::vector<VertexId> numbers;
    for (LocalIndex v = 0; v < first_obstacle_vertex(); ++v) {
      if (&object_of(v) != &object) continue;
      local.push_back(v);
      numbers.push_back(mesh.vertices[v].id - object.first_vertex);
    }
    const std::vector<Vec3>& points = object.deforming->some_points(clock(time), numbers);
    const Transform placement = carriage(object, time);
    for (std::size_t k = 0; k < local.size(); ++k) x[local[k]] = placement(points[k]);
  }
}

void Model::set_start(std::vector<Vec3> shifts) {
  start_shifts = std::move(shifts);
  soft_pins.clear();
  if (std::ranges::any_of(
          objects, [&](const Object& object) { return has_scheduled_pins(*this, object); })) {
    soft_pins = scheduled_pins(*this, pin_time);
    for (LocalIndex v = 0; v < std::ssize(soft_pins); ++v) {
      if (soft_pins[v] >= 0 && (is_driven(v) || pin_spec(v).stiffness == 0)) soft_pins[v] = -1;
    }
  }
  for (int index = 0; index < std::ssize(objects); ++index) {
    Object& object = objects[index];
    object.followers.clear();
    if (std::ranges::count(followed, index) == 0) continue;
    std::map<double, std::vector<LocalIndex>> by_time;
    for (LocalIndex v = 0; v < first_obstacle_vertex(); ++v) {
      if (pin_of(v) >= 0 && followed[pin_of(v)] == index)
        by_time[grip_of(*this, v).time].push_back(v);
    }
    for (const auto& [time, vertices] : by_time) {
      const MeshSearch skin(
          {deformed_points(object, time), object.deforming->mesh().triangles, {}});
      const std::vector<Vec3> normals = vertex_normals(skin.mesh().triangles, skin.mesh().points);
      for (const LocalIndex v : vertices) {
        const Vec3 point = grip_of(*this, v).point;
        object.followers.emplace_back(
            v, Attachment({skin.mesh().triangles, skin.mesh().points, normals},
                          skin.closest(point).place, point));
      }
    }
  }
}

Mesh Model::rest_mesh(const Object& obstacle) const {
  if (obstacle.deforming) return obstacle.deforming->mesh();
  if (obstacle.surface) return *obstacle.surface;
  Mesh rest;
  const LocalIndex first = first_local(obstacle);
  for (LocalIndex v = 0; v < obstacle.vertex_count; ++v)
    rest.points.push_back(mesh.vertices[first + v].rest);
  for (TriangleId t = 0; t < obstacle.element_count; ++t) {
    const auto [a, b, c] = obstacle_triangles[obstacle.first_element - mesh_element_count + t];
    rest.triangles.push_back({a - first, b - first, c - first});
  }
  return rest;
}

}  // namespace weft
