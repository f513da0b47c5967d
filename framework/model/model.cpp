#include "framework/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "framework/bodies/figure.hpp"
#include "framework/hair/grow.hpp"
#include "framework/interfaces/energy.hpp"
#include "framework/model/capacity.hpp"
#include "framework/model/edge_unknowns.hpp"
#include "framework/model/routes.hpp"
#include "framework/parallel/exchange.hpp"
#include "framework/parallel/long_phase.hpp"
#include "framework/parallel/partition.hpp"

namespace weft {
namespace {

/// Gives the number of its motion.
std::int32_t add_pin(Model& model, const PinSpec& pin) {
  const ObstacleSpec* const host = pin.follow < 0 ? nullptr : &model.scene.obstacles[pin.follow];
  model.motions.push_back(host != nullptr ? host->motion : pin.motion);
  // Obstacles come after all copies of the cloths, and the hair.
  int object = pin.follow + static_cast<int>(model.scene.hairs.size());
  for (const ClothSpec& cloth : model.scene.cloths) object += static_cast<int>(cloth.copies.size());
  model.followed.push_back(
      host != nullptr && std::holds_alternative<FigureSpec>(host->shape) ? object : -1);
  return model.pin_count++;
}

void apply_pin(Model& model, const PinSpec& pin, MeshShare& mesh) {
  const std::int32_t motion = add_pin(model, pin);
  bool found = false;
  Box extent;
  for (Vertex& vertex : mesh.vertices) {
    extent.add(vertex.rest);
    if (!pin.selection.holds(vertex.id, vertex.rest)) continue;
    vertex.motion = motion;
    found = true;
  }
  require_selected(model.comm, pin.selection, mesh.vertex_count, found, "vertex", extent);
}

/// Collective. Has a selection take in the original of each alias that it holds.
void select_through_aliases(const Comm& comm, const MeshShare& mesh, const Aliases& aliases,
                            Selection& selection) {
  selection.through_aliases.clear();
  if (aliases.empty() || selection.is_all()) return;
  std::vector<VertexId> held, added;
  for (const Vertex& vertex : mesh.vertices) {
    if (selection.holds(vertex.id, vertex.rest)) held.push_back(vertex.id);
  }
  const std::vector<VertexId> originals = aliases.resolve(comm, held);
  for (std::size_t k = 0; k < held.size(); ++k) {
    if (originals[k] != held[k]) added.push_back(originals[k]);
  }
  selection.through_aliases = pool(comm, std::move(added));
  std::ranges::sort(selection.through_aliases);
}

/// One copy, with ids from 0.
MeshShare make_cloth(Model& model, int spec, double& planned_vertices) {
  ClothSpec& cloth = model.scene.cloths[spec];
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
    mesh = std::get<SharedMeshSource>(cloth.shape)(model.comm);
    plan(static_cast<double>(mesh.triangle_count) / 2);
    if (model.comm.any(!mesh.weld_map.empty())) model.weld_maps[spec] = std::move(mesh.weld_map);
  }
  // Both apply to the garment that a pattern will become.
  if (cloth.pattern) return mesh;
  for (int level = 0; level < cloth.refine; ++level)
    mesh = (cloth.panels.empty() ? refine : refine_garment)(model.comm, std::move(mesh));
  const Aliases aliases(model.comm, mesh.vertex_count, mesh.aliases);
  for (LoadSpec& load : cloth.loads)
    select_through_aliases(model.comm, mesh, aliases, load.selection);
  for (PinSpec& pin : cloth.pins) {
    select_through_aliases(model.comm, mesh, aliases, pin.selection);
    apply_pin(model, pin, mesh);
  }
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
  for (const auto [vertex, original] : copy.aliases)
    all.aliases.push_back({all.vertex_count + vertex, all.vertex_count + original});
  all.vertex_count += copy.vertex_count;
  all.triangle_count += copy.triangle_count;
}

/// Adds a cloth to the scene for each panel with a fabric of its own.
std::vector<int> add_materials(Scene& scene, int spec) {
  std::vector<int> materials;
  const ClothSpec host = scene.cloths[spec];
  for (const PanelSpec& panel : host.panels) {
    materials.push_back(panel.fabric ? static_cast<int>(scene.cloths.size()) : spec);
    if (!panel.fabric) continue;
    ClothSpec& material = scene.cloths.emplace_back();
    material.fabric = *panel.fabric;
    material.membrane = panel.fabric->is_isotropic() ? host.membrane : [] {
      return make_plugin<Membrane>("orthotropic");
    };
    material.bending = host.bending;
    material.grain = host.grain;
    material.host = spec;
  }
  return materials;
}

void add_cloths(Model& model, MeshShare& all) {
  std::erase_if(model.scene.cloths, [](const ClothSpec& cloth) { return cloth.host >= 0; });
  double planned_vertices = 0;
  for (int spec = 0, count = static_cast<int>(model.scene.cloths.size()); spec < count; ++spec) {
    const std::vector<int> materials = add_materials(model.scene, spec);
    const ClothSpec& cloth = model.scene.cloths[spec];
    const MeshShare mesh = make_cloth(model, spec, planned_vertices);
    for (std::size_t k = 0; k < cloth.copies.size(); ++k) {
      const std::string name =
          cloth.copies.size() > 1 ? fmt::format("{}[{}]", cloth.name, k) : cloth.name;
      model.objects.push_back({name, Object::Kind::cloth, spec, cloth.copies[k], cloth.friction, 0,
                               all.vertex_count, mesh.vertex_count, all.triangle_count,
                               mesh.triangle_count, materials});
      for (const auto& [a, b, seam] : mesh.seams.stitches)
        model.seams.stitches.push_back({all.vertex_count + a, all.vertex_count + b, seam});
      for (const auto& [vertex, to] : mesh.seams.tacks)
        model.seams.tacks.push_back({all.vertex_count + vertex, cloth.copies[k](to)});
      add_copy(mesh, static_cast<std::int32_t>(model.objects.size()) - 1, all);
    }
  }
  model.cloth_vertex_count = all.vertex_count;
  model.cloth_triangle_count = all.triangle_count;
}

/// With their figures, but no vertices yet.
std::vector<Object> list_obstacles(const Model& model) {
  std::vector<Object> objects;
  for (int spec = 0; spec < std::ssize(model.scene.obstacles); ++spec) {
    const ObstacleSpec& obstacle = model.scene.obstacles[spec];
    Object& object = objects.emplace_back(
        Object{obstacle.name, Object::Kind::mesh, spec, obstacle.placement, obstacle.friction});
    const FigureSpec* const figure = std::get_if<FigureSpec>(&obstacle.shape);
    if (figure == nullptr) continue;
    collectively(model.comm, [&] {
      try {
        object.figure = std::make_shared<Figure>(figure->read(), figure->skin, figure->lead_in);
      } catch (const InputError& error) {
        throw InputError(obstacle.place + ": " + error.what());
      }
    });
  }
  return objects;
}

void add_hairs(Model& model, std::span<const Object> obstacles, MeshShare& all) {
  for (int spec = 0; spec < std::ssize(model.scene.hairs); ++spec) {
    const HairSpec& hair = model.scene.hairs[spec];
    MeshShare mesh =
        hair.grown ? hair.grown(model.comm) : grow_hair(model.comm, model.scene, hair, obstacles);
    const std::int32_t roots = hair.roots ? add_pin(model, *hair.roots) : -1;
    for (Vertex& vertex : mesh.vertices)
      vertex.motion = vertex.id % (hair.style.segments + 1) < 2 ? roots : -1;
    for (const PinSpec& pin : hair.pins) apply_pin(model, pin, mesh);
    model.objects.push_back({hair.name, Object::Kind::hair, spec, hair.placement, hair.friction,
                             hair.fibre.wisp, all.vertex_count, mesh.vertex_count,
                             all.triangle_count, mesh.triangle_count});
    add_copy(mesh, static_cast<std::int32_t>(model.objects.size()) - 1, all);
    model.hair_vertex_count += mesh.vertex_count;
    model.segment_count += mesh.triangle_count;
  }
}

/// Adds the objects, and the meshes of those that yield.
void add_obstacles(Model& model, std::span<const Object> obstacles, MeshShare& all) {
  for (const Object& listed : obstacles) {
    Object& object = model.objects.emplace_back(listed);
    if (!object.figure || model.scene.obstacles[object.spec].flesh == 0) continue;
    Mesh skin{object.figure->points(0), object.figure->mesh().triangles, {}};
    std::erase_if(skin.triangles,
                  [](const auto& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
    object.kind = Object::Kind::flesh;
    object.first_vertex = all.vertex_count;
    object.first_triangle = all.triangle_count;
    object.vertex_count = std::ssize(skin.points);
    object.triangle_count = std::ssize(skin.triangles);
    add_copy(share_replica(model.comm, skin), static_cast<std::int32_t>(model.objects.size()) - 1,
             all);
  }
  model.mesh_vertex_count = all.vertex_count;
  model.mesh_triangle_count = all.triangle_count;
}

void add_mesh(Model& model) {
  MeshShare all;
  add_cloths(model, all);
  const std::vector<Object> obstacles = list_obstacles(model);
  add_hairs(model, obstacles, all);
  add_obstacles(model, obstacles, all);
  model.aliases = Aliases(model.comm, all.vertex_count, all.aliases);
  stop_if_asked(model.comm);
  std::vector<WeightedPoint> points;
  points.reserve(all.vertices.size());
  for (const Vertex& vertex : all.vertices)
    points.push_back({model.objects[vertex.object].placement(vertex.rest)});
  const std::vector<int> owners = partition(model.comm, points);
  stop_if_asked(model.comm);
  model.mesh = distribute(model.comm, std::move(all), owners);
  stop_if_asked(model.comm);
}

/// Needs to know which vertices are driven.
void add_edges(Model& model) {
  std::vector<bool> wanted;
  wanted.reserve(model.scene.cloths.size());
  for (const ClothSpec& cloth : model.scene.cloths) wanted.push_back(cloth.bending()->uses_edges());
  if (std::ranges::count(wanted, true) == 0 && model.scene.hairs.empty()) return;
  add_edge_unknowns(model.comm, model.mesh, [&](const Triangle& triangle) {
    const int material = model.material_of(triangle);
    return (material < 0 ? triangle.is_segment() : wanted[material]) && !model.is_rigid(triangle);
  });
}

/// A vertex of no triangle keeps its number, and stays where it is.
void hold_loose_vertices(Model& model) {
  for (LocalIndex v = 0; v < model.vertex_count(); ++v) {
    if (model.mass[v] == 0 && model.is_cloth(v) && !model.mesh.vertices[v].is_edge())
      model.mesh.vertices[v].motion = model.still_motion();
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
  } else if (object.figure) {
    mesh = object.figure->mesh();
  } else {
    on_root(comm, [&] { mesh = std::get<MeshSource>(obstacle.shape)(); });
    comm.broadcast(mesh.points);
    comm.broadcast(mesh.triangles);
  }
  return mesh;
}

void add_obstacle(Model& model, std::int32_t index) {
  Object& object = model.objects[index];
  const ObstacleSpec& obstacle = model.scene.obstacles[object.spec];
  object.first_vertex =
      model.mesh_vertex_count + model.vertex_count() - model.first_obstacle_vertex();
  object.first_triangle = model.mesh_triangle_count + std::ssize(model.obstacle_triangles);
  const Mesh mesh = obstacle_shape(model.comm, obstacle, object);
  object.vertex_count = std::ssize(mesh.points);
  object.triangle_count = std::ssize(mesh.triangles);
  const auto local = [first = model.vertex_count()](VertexId v) {
    return first + static_cast<LocalIndex>(v);
  };
  for (const auto& [a, b, c] : mesh.triangles)
    model.obstacle_triangles.push_back({local(a), local(b), local(c)});
  for (VertexId v = 0; v < object.vertex_count; ++v) {
    model.mesh.vertices.push_back({object.first_vertex + v, mesh.points[v], index,
                                   static_cast<std::int32_t>(model.motions.size())});
  }
  model.mass.resize(model.mesh.vertices.size(), 0);
  model.motions.push_back(obstacle.motion);
}

}  // namespace

void weigh_vertices(Model& model) {
  model.mass.assign(model.mesh.vertices.size(), 0);
  for (const Triangle& triangle : model.mesh.triangles) {
    for (int k = 0; k < 2 && triangle.is_segment(); ++k)
      model.mass[triangle.vertices[k]] += model.fibre_of(triangle.vertices[k]).line_density() *
                                          norm(triangle.rest[1] - triangle.rest[0]) / 2;
    if (model.material_of(triangle) < 0) continue;
    const double third = model.fabric_of(triangle).area_density() * triangle.rest_area() / 3;
    for (const LocalIndex v : triangle.vertices) model.mass[v] += third;
  }
  model.mesh.halo.update(model.mass);
}

Model build_model(const Comm& comm, Scene scene) {
  Model model{comm, std::move(scene), {}, {}, 0, 0, 0, {{}, {}, 0, {}, Halo(comm)}, {}, {}};
  add_mesh(model);
  add_edges(model);
  add_seam_ghosts(model.comm, model.seams.stitches, model.mesh);
  weigh_vertices(model);
  hold_loose_vertices(model);
  for (std::int32_t index = 0; index < std::ssize(model.objects); ++index) {
    if (model.objects[index].kind == Object::Kind::mesh) add_obstacle(model, index);
  }
  model.set_start({});
  return model;
}

void repartition(Model& model, std::span<const Vec3> x, std::span<const double> work) {
  // Every vertex takes memory and some time, however quiet it has been.
  constexpr double least_share = 0.05;
  const double mean = model.comm.sum(std::accumulate(work.begin(), work.end(), 0.0)) /
                      static_cast<double>(model.mesh_vertex_count);
  std::vector<WeightedPoint> points;
  for (LocalIndex v = 0; v < model.owned_count(); ++v) {
    if (!model.mesh.vertices[v].is_edge())
      points.push_back({x[v], mean > 0 ? least_share + work[v] / mean : 1});
  }
  const std::vector<int> owners = partition(model.comm, points);

  const LocalIndex first_obstacle = model.first_obstacle_vertex();
  const std::vector<Vertex> obstacles(model.mesh.vertices.begin() + first_obstacle,
                                      model.mesh.vertices.end());
  MeshShare share = own_share(model);
  model.mesh.triangles = std::vector<Triangle>();
  model.mesh = distribute(model.comm, std::move(share), owners);
  add_edges(model);
  add_seam_ghosts(model.comm, model.seams.stitches, model.mesh);
  weigh_vertices(model);

  model.mesh.vertices.insert(model.mesh.vertices.end(), obstacles.begin(), obstacles.end());
  model.mass.resize(model.mesh.vertices.size(), 0);
  for (std::array<LocalIndex, 3>& corners : model.obstacle_triangles) {
    for (LocalIndex& v : corners) v += model.first_obstacle_vertex() - first_obstacle;
  }
  model.set_start({});
}

}  // namespace weft
