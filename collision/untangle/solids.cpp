#include "collision/untangle/solids.hpp"

#include <algorithm>

#include "framework/geometry/adjacency.hpp"
#include "framework/geometry/distance.hpp"
#include "framework/model/obstacle_meshes.hpp"

namespace weft {
namespace {

// In metres. A vertex that is further from a mesh has no more say in which side is outside.
constexpr double voting_reach = 0.02;

/// The height of a point above a shape, and the normal there.
std::pair<double, Vec3> height_above(const std::variant<Plane, Capsule>& shape, const Vec3& point) {
  if (const Plane* plane = std::get_if<Plane>(&shape))
    return {dot(point - plane->point, plane->normal), plane->normal};
  const auto& [from, to, radius] = std::get<Capsule>(shape);
  const Vec3 away = point_edge(point, from, to).separation;
  return {norm(away) - radius, away == Vec3{} ? Vec3{0, 0, 1} : normalized(away)};
}

}  // namespace

Solids::Solids(const Model& model, std::span<const Vec3> x) : model_(model) {
  for (std::int32_t index = 0; index < std::ssize(model.objects); ++index) {
    const Object& object = model.objects[index];
    if (!object.is_obstacle()) continue;
    const auto& shape = model.scene.obstacles[object.spec].shape;
    const Transform placed = model.carriage(object, 0);
    if (const Plane* plane = std::get_if<Plane>(&shape)) {
      shapes_.emplace_back(Plane{placed(plane->point), placed.linear * plane->normal});
    } else if (const Capsule* capsule = std::get_if<Capsule>(&shape)) {
      shapes_.emplace_back(Capsule{placed(capsule->from), placed(capsule->to), capsule->radius});
    } else if (Mesh mesh = display_mesh(model, object, {}); !mesh.triangles.empty()) {
      mesh.points = wanted_points(model, object, mesh, 0);
      add_shell(index, std::move(mesh), x);
    }
  }
}

void Solids::add_shell(std::int32_t object, Mesh mesh, std::span<const Vec3> x) {
  std::vector<std::int32_t> parts = orient(mesh).parts;
  std::vector<Vec3> normals = vertex_normals(mesh.triangles, mesh.points);
  std::vector<std::int64_t> votes(std::ranges::max(parts) + 1);
  Shell& shell =
      shells_.emplace_back(Shell{object, MeshSearch(std::move(mesh)), std::move(normals),
                                 std::move(parts), std::vector<double>(votes.size(), 1)});
  for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
    if (model_.spacing(v) == 0) continue;
    const Foot foot = shell.foot(x[v]);
    votes[foot.part] += std::llround(1e6 * std::clamp(foot.height, -voting_reach, voting_reach));
  }
  model_.comm.sum_each(votes);
  std::ranges::transform(votes, shell.signs.begin(),
                         [](std::int64_t vote) { return vote < 0 ? -1.0 : 1.0; });
}

Solids::Foot Solids::Shell::foot(const Vec3& point) const {
  const auto [place, distance] = search.closest(point);
  const Mesh& mesh = search.mesh();
  const double sign = signs[parts[place.triangle]];
  const Vec3 nearest = point_at(mesh, place),
             smooth = sign * unit_or_zero(blend(mesh.triangles, normals, place));
  const bool is_on_face = std::min({place.weights.x, place.weights.y, place.weights.z}) > 0;
  const Vec3 normal = is_on_face ? sign * unit_or_zero(area_vector(corners_of(
                                              mesh.triangles, mesh.points, place.triangle)))
                                 : smooth;
  // A point beside the rim of an open mesh is not behind it.
  const bool is_inside = dot(point - nearest, normal) < -0.3 * distance;
  return {nearest, smooth, is_inside ? -distance : distance, parts[place.triangle]};
}

void Solids::clear_shapes(double gap, VertexField& x) const {
  for (const auto& shape : shapes_) {
    for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
      if (const auto [height, normal] = height_above(shape, x[v]);
          model_.spacing(v) > 0 && height <= model_.scene.collision.offset)
        x[v] += (gap - height) * normal;
    }
  }
}

void Solids::clear_meshes(std::span<const Crossing> crossings, const VertexRings& rings, double gap,
                          VertexField& x) const {
  for (const Shell& shell : shells_) {
    const Object& object = model_.objects[shell.object];
    std::vector<std::uint8_t> is_lifted(model_.vertex_count()), is_tried(model_.owned_count());
    const auto lift = [&](LocalIndex v) {
      if (!model_.mesh.owns(v) || std::exchange(is_tried[v], 1) != 0) return false;
      const Foot foot = shell.foot(x[v]);
      if (foot.height > 0) return false;
      x[v] = foot.point + gap * foot.normal;
      is_lifted[v] = 1;
      return true;
    };
    for (const auto& [elements, ids] : crossings) {
      if (ids[1] >= object.first_element && ids[1] < object.first_element + object.element_count)
        std::ranges::for_each(elements[0].vertices, lift);
    }
    for (bool has_grown = true; model_.comm.any(has_grown);) {
      model_.mesh.halo.update(is_lifted);
      has_grown = false;
      for (LocalIndex v = 0; v < model_.owned_count(); ++v) {
        if (std::ranges::any_of(rings[v], [&](LocalIndex w) { return is_lifted[w] != 0; }))
          has_grown |= lift(v);
      }
    }
  }
}

Vec3 Solids::outward(const Vec3& point, std::optional<std::int32_t> object) const {
  std::pair<double, Vec3> nearest{HUGE_VAL, {}};
  for (const Shell& shell : shells_) {
    if (object.value_or(shell.object) != shell.object) continue;
    if (const Foot foot = shell.foot(point); foot.height < nearest.first)
      nearest = {foot.height, foot.normal};
  }
  for (const auto& shape : shapes_) {
    if (const auto above = height_above(shape, point); !object && above.first < nearest.first)
      nearest = above;
  }
  return nearest.second;
}

}  // namespace weft
