#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <variant>

#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "io/scenes/mesh_source.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "objects/bodies/figure.hpp"
#include "objects/bodies/flesh_energy.hpp"
#include "objects/bodies/obstacle_frames.hpp"
#include "objects/bodies/read_figure.hpp"
#include "objects/rigid/free_body.hpp"

namespace weft {
namespace {

const Words shapes{"plane", "sphere", "capsule", "mesh", "sequence", "rig"};

decltype(ObstacleSpec::shape) read_round_or_flat(const std::string& kind, const Setting& shape) {
  const Range radius = between(1e-9, 1e6);
  if (kind == "plane") {
    shape.allow({"point", "normal"});
    return Plane{shape.get("point", Vec3{}).vector(),
                 shape.get("normal", Vec3{0, 0, 1}).direction()};
  }
  if (kind == "sphere") {
    shape.allow({"center", "radius"});
    const Vec3 centre = shape.get("center", Vec3{}).vector();
    return Capsule{centre, centre, shape.at("radius").number(radius)};
  }

  shape.allow({"from", "to", "radius"});
  return Capsule{shape.at("from").vector(), shape.at("to").vector(),
                 shape.at("radius").number(radius)};
}

bool lets_bodies_yield(const Scene& scene) {
  return integrator_offers(scene.resolved, Integrator::moves_yielding_obstacles) &&
         scene.integrator()->has_inertia() && scene.collision.response()->lets_bodies_yield() &&
         scene.time.settle == 0;
}

/// Collective. Returns the vertices of an obstacle that does not yield, and sets its shape.
Mesh vertices_of(const Comm& comm, const ObstacleSpec& obstacle, Object& object) {
  if (object.deforming) return object.deforming->mesh();
  Mesh mesh;
  if (const Plane* plane = std::get_if<Plane>(&obstacle.shape)) {
    const Vec3 u = perpendicular(plane->normal);
    mesh.points = {plane->point, plane->point + u, plane->point + cross(plane->normal, u)};
    object.shape = Object::Shape::plane;
  } else if (const Capsule* capsule = std::get_if<Capsule>(&obstacle.shape)) {
    mesh.points = {capsule->from};
    if (capsule->to != capsule->from) mesh.points.push_back(capsule->to);
    object.shape = Object::Shape::capsule;
    object.radius = capsule->radius;
  } else {
    on_root(comm, [&] { mesh = std::get<MeshSource>(obstacle.shape)(); });
    comm.broadcast(mesh.points);
    comm.broadcast(mesh.triangles);
    object.radius = obstacle.radius;
  }
  return mesh;
}

class Obstacle final : public ObjectKind {
 public:
  Object::Role role() const override { return Object::Role::obstacle; }

  std::string usual_name(const Setting& keys) const override {
    const auto shape = std::ranges::find_if(
        shapes, [&](const std::string& key) { return keys.find(key).has_value(); });
    if (shape == shapes.end()) return "";
    const bool is_file = *shape == "mesh" || *shape == "sequence" || *shape == "rig";
    const std::string stem =
        is_file ? std::filesystem::path(keys.at(*shape).text()).stem().string() : "";
    return stem.empty() ? *shape : stem;
  }

  void read(const ObjectTable& given, Scene& scene) const override {
    const Setting& table = given.keys;
    Words keys{"name", "units", "up", "rotate", "translate", "motion", "friction", "look"};
    keys.insert(keys.end(), shapes.begin(), shapes.end());
    keys.insert(keys.end(), free_body_keys.begin(), free_body_keys.end());
    if (table.find("mesh")) keys.emplace_back("radius");
    for (const char* figure : {"sequence", "rig"}) {
      if (table.find(figure)) std::ranges::move(figure_keys(figure), std::back_inserter(keys));
    }
    table.allow(keys);
    const std::string shape = table.one_of(shapes);
    ObstacleSpec obstacle{given.read_common(), {}, read_placement(table), read_motion(table)};
    if (shape == "sequence" || shape == "rig") {
      obstacle.shape = read_figure(table, shape, given.folder);
      const double flesh = table.get("flesh", 1e6).number(between(1, 1e12));
      obstacle.yield_stiffness =
          table.get("yields", true).flag() && lets_bodies_yield(scene) ? flesh : 0;
    } else if (shape == "mesh") {
      if (const std::optional<Setting> radius = table.find("radius"))
        obstacle.radius = radius->number(between(1e-9, 1e6));
      obstacle.shape = read_surface_source(table, given.folder, obstacle.radius > 0);
    } else {
      refuse_mesh_keys(table);
      obstacle.shape = read_round_or_flat(shape, table.at(shape));
    }
    read_free_body(table, scene, obstacle);
    scene.obstacles.push_back(std::move(obstacle));
  }

  void add_objects(ModelBuilder& builder) const override {
    for (int spec = 0; spec < std::ssize(builder.scene().obstacles); ++spec) {
      const ObstacleSpec& obstacle = builder.scene().obstacles[spec];
      Object object{.name = obstacle.name,
                    .kind = "obstacle",
                    .role = role(),
                    .spec = spec,
                    .placement = obstacle.placement,
                    .deforming = builder.deforming(spec)};
      if (!object.deforming || obstacle.yield_stiffness == 0) {
        Mesh mesh = vertices_of(builder.comm(), obstacle, object);
        obstacle.mass > 0 ? add_free_body(builder, std::move(object), std::move(mesh))
                          : builder.add_replicated(std::move(object), std::move(mesh));
        continue;
      }
      Mesh skin{object.deforming->points(0), object.deforming->mesh().triangles, {}};
      std::erase_if(skin.triangles,
                    [](const auto& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
      object.role = Object::Role::yielding;
      builder.add(std::move(object), share_replica(builder.comm(), skin));
    }
  }

  std::vector<std::unique_ptr<Energy>> energies(const Model& model) const override {
    std::vector<std::unique_ptr<Energy>> all;
    if (model.has_yielding()) all.push_back(flesh_energy(model));
    if (!model.free_bodies.empty()) all.push_back(body_forces(model));
    return all;
  }

  std::unique_ptr<Observer> writer(const Model& model, const SeriesTarget& target) const override {
    return std::make_unique<ObstacleFrames>(model, target);
  }

  std::string describe(const Model& /*model*/, const Object& object) const override {
    std::string text =
        object.shape == Object::Shape::triangles
            ? fmt::format(": {} {}", object.element_count,
                          object.radius > 0 ? "triangles, lines and points" : "triangles")
            : "";
    if (object.is_free()) text += ", free";
    for (const std::string& line :
         figure_of(object) != nullptr ? figure_of(object)->animation().remarks : Words{})
      text += "\n            " + line;
    return text;
  }

  std::string example() const override {
    return R"([[cloth]]
      grid = { size = [0.1, 0.1], vertices = [5, 5] }
      [[obstacle]]
      sphere = { center = [0.01, 0, -0.055], radius = 0.05 }
      motion = { velocity = [0, 0, 0.1] })";
  }
};

const Registration<ObjectKind, Obstacle> entry{
    "obstacle",
    "A plane, a round shape, a mesh or an animated body. It follows a given motion, or with a mass "
    "moves freely."};

}  // namespace
}  // namespace weft
