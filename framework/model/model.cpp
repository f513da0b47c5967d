#include "framework/model/model.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "framework/model/capacity.hpp"
#include "framework/parallel/partition.hpp"

namespace weft {
namespace {

[[noreturn]] void refuse(const std::string& place, const std::string& problem) {
  throw CollectiveError(ExitStatus::bad_input, place + ": " + problem);
}

std::string describe_extent(const Comm& comm, const MeshShare& mesh) {
  Box box;
  for (const Vertex& vertex : mesh.vertices) box.add(vertex.rest);
  const auto [low, high] = box_over_ranks(comm, box);
  return fmt::format("[{:.4g}, {:.4g}, {:.4g}] to [{:.4g}, {:.4g}, {:.4g}]", low.x, low.y, low.z,
                     high.x, high.y, high.z);
}

void apply_pin(Model& model, PinSpec pin, MeshShare& mesh) {
  std::ranges::sort(pin.vertices);
  if (!pin.vertices.empty() && pin.vertices.back() >= mesh.vertex_count) {
    refuse(pin.place, fmt::format("there is no vertex {}; give numbers from 0 to {}",
                                  pin.vertices.back(), mesh.vertex_count - 1));
  }
  bool found = false;
  for (Vertex& vertex : mesh.vertices) {
    if (pin.box ? !pin.box->contains(vertex.rest)
                : !std::ranges::binary_search(pin.vertices, vertex.id))
      continue;
    vertex.motion = static_cast<std::int32_t>(model.motions.size());
    found = true;
  }
  if (!model.comm.any(found)) {
    refuse(pin.place, "this pin selects no vertex; before placement the cloth spans " +
                          describe_extent(model.comm, mesh) + ", so move or widen the box");
  }
  model.motions.push_back(pin.motion);
}

/// One copy, with ids from 0.
MeshShare make_cloth(Model& model, const ClothSpec& cloth, double& planned_vertices) {
  const auto plan = [&](double vertices) {
    planned_vertices +=
        std::ldexp(vertices, 2 * cloth.refine) * static_cast<double>(cloth.copies.size());
    require_capacity(model.comm, planned_vertices, cloth.place);
  };
  MeshShare mesh;
  if (const Grid* grid = std::get_if<Grid>(&cloth.shape)) {
    plan(static_cast<double>(grid->nx) * static_cast<double>(grid->ny));
    mesh = share_grid(model.comm, *grid);
  } else {
    mesh = share_mesh(model.comm, std::get<MeshSource>(cloth.shape));
    plan(static_cast<double>(mesh.triangle_count) / 2);
  }
  for (int level = 0; level < cloth.refine; ++level) mesh = refine(model.comm, std::move(mesh));
  for (const PinSpec& pin : cloth.pins) apply_pin(model, pin, mesh);
  return mesh;
}

void add_copy(const MeshShare& copy, std::int32_t object, MeshShare& all) {
  for (Vertex vertex : copy.vertices) {
    vertex.id += all.vertex_count;
    vertex.object = object;
    all.vertices.push_back(vertex);
  }
  for (TriangleRecord triangle : copy.triangles) {
    triangle.id += all.triangle_count;
    for (VertexId& id : triangle.vertices) id += all.vertex_count;
    all.triangles.push_back(triangle);
  }
  all.vertex_count += copy.vertex_count;
  all.triangle_count += copy.triangle_count;
}

void add_cloths(Model& model) {
  MeshShare all;
  double planned_vertices = 0;
  for (int spec = 0; spec < std::ssize(model.scene.cloths); ++spec) {
    const ClothSpec& cloth = model.scene.cloths[spec];
    const MeshShare mesh = make_cloth(model, cloth, planned_vertices);
    for (std::size_t k = 0; k < cloth.copies.size(); ++k) {
      const std::string name =
          cloth.copies.size() > 1 ? fmt::format("{}[{}]", cloth.name, k) : cloth.name;
      model.objects.push_back({name, Object::Kind::cloth, spec, cloth.copies[k], cloth.friction, 0,
                               all.vertex_count, mesh.vertex_count, all.triangle_count,
                               mesh.triangle_count});
      add_copy(mesh, static_cast<std::int32_t>(model.objects.size()) - 1, all);
    }
  }
  model.cloth_vertex_count = all.vertex_count;
  model.cloth_triangle_count = all.triangle_count;
  std::vector<WeightedPoint> points;
  points.reserve(all.vertices.size());
  for (const Vertex& vertex : all.vertices)
    points.push_back({model.objects[vertex.object].placement(vertex.rest)});
  const std::vector<int> owners = partition(model.comm, points);
  model.mesh = distribute(model.comm, std::move(all), owners);
}

void weigh_vertices(Model& model) {
  model.mass.assign(model.mesh.vertices.size(), 0);
  for (const Triangle& triangle : model.mesh.triangles) {
    const double third =
        model.fabric_of(triangle.vertices[0]).area_density() * triangle.rest_area() / 3;
    for (const LocalIndex v : triangle.vertices) model.mass[v] += third;
  }
  model.mesh.halo.update(model.mass);
  // A vertex of no triangle keeps its number, and stays where it is.
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    if (model.mass[v] == 0)
      model.mesh.vertices[v].motion = static_cast<std::int32_t>(model.motions.size());
  }
  model.motions.emplace_back();
}

Mesh obstacle_shape(const Comm& comm, const ObstacleSpec& obstacle, Object& object) {
  Mesh mesh;
  if (const Plane* plane = std::get_if<Plane>(&obstacle.shape)) {
    const Vec3 u = perpendicular(plane->normal);
    mesh.points = {plane->point, plane->point + u, plane->point + cross(plane->normal, u)};
    object.kind = Object::Kind::plane;
  } else if (const Capsule* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    mesh.points = {capsule->from};
    if (capsule->to != capsule->from) mesh.points.push_back(capsule->to);
    object.kind = Object::Kind::capsule;
    object.radius = capsule->radius;
  } else {
    on_root(comm, [&] { mesh = std::get<MeshSource>(obstacle.shape)(); });
    comm.broadcast(mesh.points);
    comm.broadcast(mesh.triangles);
    object.kind = Object::Kind::mesh;
  }
  return mesh;
}

void add_obstacle(Model& model, int spec) {
  const ObstacleSpec& obstacle = model.scene.obstacles[spec];
  const Object& last = model.objects.back();
  Object object{obstacle.name,
                {},
                spec,
                obstacle.placement,
                obstacle.friction,
                0,
                last.first_vertex + last.vertex_count,
                0,
                last.first_triangle + last.triangle_count,
                0};
  const Mesh mesh = obstacle_shape(model.comm, obstacle, object);
  object.vertex_count = std::ssize(mesh.points);
  object.triangle_count = std::ssize(mesh.triangles);
  const auto local = [first = model.vertex_count()](VertexId v) {
    return first + static_cast<LocalIndex>(v);
  };
  for (const auto& [a, b, c] : mesh.triangles)
    model.obstacle_triangles.push_back({local(a), local(b), local(c)});
  for (VertexId v = 0; v < object.vertex_count; ++v) {
    model.mesh.vertices.push_back({object.first_vertex + v, mesh.points[v],
                                   static_cast<std::int32_t>(model.objects.size()),
                                   static_cast<std::int32_t>(model.motions.size())});
  }
  model.mass.resize(model.mesh.vertices.size(), 0);
  model.motions.push_back(obstacle.motion);
  model.objects.push_back(object);
}

}  // namespace

Box box_over_ranks(const Comm& comm, const Box& mine) {
  std::array bounds{-mine.low.x, -mine.low.y, -mine.low.z, mine.high.x, mine.high.y, mine.high.z};
  comm.max_each(bounds);
  return {{-bounds[0], -bounds[1], -bounds[2]}, {bounds[3], bounds[4], bounds[5]}};
}

void Model::set_targets(double time, std::span<Vec3> x) const {
  std::vector<Transform> moves;
  moves.reserve(motions.size());
  for (const Motion& motion : motions) moves.push_back(motion.at(time));
  for (LocalIndex v = 0; v < vertex_count(); ++v) {
    const Vertex& vertex = mesh.vertices[v];
    if (vertex.motion >= 0)
      x[v] = moves[vertex.motion](objects[vertex.object].placement(vertex.rest));
  }
}

Model build_model(const Comm& comm, Scene scene) {
  Model model{comm, std::move(scene), {}, {}, 0, 0, {{}, {}, 0, {}, Halo(comm)}, {}, {}};
  add_cloths(model);
  weigh_vertices(model);
  for (int spec = 0; spec < std::ssize(model.scene.obstacles); ++spec) add_obstacle(model, spec);
  return model;
}

}  // namespace weft
