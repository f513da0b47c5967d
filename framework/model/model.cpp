#include "framework/model/model.hpp"

#include <cmath>
#include <numeric>

#include "framework/mesh/extra_unknowns.hpp"
#include "framework/model/free_bodies.hpp"
#include "framework/model/routes.hpp"
#include "framework/model/selected.hpp"
#include "framework/parallel/partition.hpp"

namespace weft {

double Model::spacing(LocalIndex vertex) const {
  if (mass[vertex] == 0 || is_obstacle(vertex)) return 0;
  const Object& object = object_of(vertex);
  if (object.is_cloth()) return std::sqrt(mass[vertex] / fabric_of(vertex).area_density());
  if (object.shape == Object::Shape::points) return 2 * object.radius;
  const double share = mass[vertex] / object.matter.density;
  return object.shape == Object::Shape::segments ? share : std::sqrt(share);
}

void weigh_vertices(Model& model) {
  const auto density = [&](LocalIndex v) { return model.object_of(v).matter.density; };
  model.mass.assign(model.mesh.vertices.size(), 0);
  for (const Triangle& triangle : model.mesh.triangles) {
    const double per_area = model.material_of(triangle) < 0
                                ? density(triangle.vertices[0])
                                : model.fabric_of(triangle).area_density();
    const double third = per_area * triangle.rest_area() / 3;
    for (const LocalIndex v : triangle.vertices) model.mass[v] += third;
  }
  for (const Segment& segment : model.mesh.segments) {
    for (const LocalIndex v : segment.vertices)
      model.mass[v] += density(v) * segment.rest_length() / 2;
  }
  for (LocalIndex v = 0; v < model.owned_vertex_count(); ++v) {
    const Object& object = model.object_of(v);
    if (object.shape == Object::Shape::points) model.mass[v] = density(v);
    if (object.is_mass_point(model.mesh.vertices[v].id))
      model.mass[v] = model.scene.obstacles[object.spec].mass / 4;
  }
  model.mesh.halo.update(model.mass);
}

void lay_out(Model& model, MeshShare share, const std::vector<int>& owners) {
  model.mesh = distribute(model.comm, std::move(share), owners);
  mark_regions(model);
  if (!model.with_edge_unknowns.empty() || model.has_others()) {
    add_extra_unknowns(
        model.comm, model.mesh,
        [&](const Triangle& t) {
          return model.with_edge_unknowns.contains(model.material_of(t)) && !model.is_rigid(t);
        },
        [&](const Segment& s) {
          return model.object_of(s.vertices[0]).has_segment_unknowns && !model.is_rigid(s);
        });
  }
  add_far_ghosts(model.comm, model.stitching, mass_point_ids(model), model.mesh);
  find_free_bodies(model);
  weigh_vertices(model);
}

void deal_anew(Model& model, MeshShare share, std::span<const Vec3> x,
               std::span<const double> work) {
  // Every vertex takes memory and some time, however quiet it has been.
  constexpr double least_share = 0.05;
  const double mean = model.comm.sum(std::accumulate(work.begin(), work.end(), 0.0)) /
                      static_cast<double>(model.mesh_vertex_count);
  std::vector<WeightedPoint> points(share.vertices.size());
  for (std::size_t v = 0; v < points.size(); ++v)
    points[v] = {x[v], mean > 0 ? least_share + work[v] / mean : 1};
  const std::vector<int> owners = partition(model.comm, points);

  const LocalIndex first_obstacle = model.first_obstacle_vertex();
  const std::vector<Vertex> obstacles(model.mesh.vertices.begin() + first_obstacle,
                                      model.mesh.vertices.end());
  model.mesh.triangles = std::vector<Triangle>();
  lay_out(model, std::move(share), owners);
  model.mesh.vertices.insert(model.mesh.vertices.end(), obstacles.begin(), obstacles.end());
  model.mass.resize(model.mesh.vertices.size(), 0);
  for (std::array<LocalIndex, 3>& corners : model.obstacle_triangles) {
    for (LocalIndex& v : corners) v += model.first_obstacle_vertex() - first_obstacle;
  }
  model.grips.clear();
  model.set_start({});
}

void repartition(Model& model, std::span<const Vec3> x, std::span<const double> work) {
  deal_anew(model, own_share(model), x, work);
}

}  // namespace weft
