#include "io/scenes/read_scene.hpp"

#include <fmt/core.h>

#include <set>

#include "framework/interfaces/integrator.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_cloth.hpp"
#include "io/scenes/read_track.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {
namespace {

constexpr double most_steps = 1e9;

/// What the tables of objects have in common.
struct Surroundings {
  std::filesystem::path folder;
  double friction = 0;
  std::set<std::string> names;
};

std::string read_name(const Setting& table, std::string usual, Surroundings& around) {
  const std::string stem = usual;
  for (int k = 2; around.names.contains(usual); ++k) usual = fmt::format("{}-{}", stem, k);
  const Setting name = table.get("name", usual);
  if (!around.names.insert(name.text()).second)
    name.fail("another object has this name; choose a new one");
  return name.text();
}

double read_friction(const Setting& table, double usual) {
  return table.get("friction", usual).number(between(0, 1e3));
}

TimeSpec read_time(const Setting& table) {
  table.allow({"duration", "step", "frame_rate"});
  TimeSpec time;
  time.duration = table.at("duration").number(at_least(0));
  time.step = table.get("step", time.step).number(between(1e-12, 1e9));
  time.frame_rate = table.get("frame_rate", time.frame_rate).number(between(1e-6, 1e12));
  if (time.duration * std::max(1 / time.step, time.frame_rate) > most_steps) {
    table.fail(fmt::format("this is over {:g} steps; shorten the duration, or lengthen the step",
                           most_steps));
  }
  return time;
}

void read_world(const Setting& table, Scene& scene) {
  table.allow({"gravity", "drag", "wind", "air_density", "drag_coefficient"});
  scene.gravity = table.get("gravity", scene.gravity).vector();
  scene.drag = table.get("drag", scene.drag).number(between(0, 1e9));
  if (!table.find("wind") && !table.find("air_density") && !table.find("drag_coefficient")) return;
  Air air;
  air.wind = table.get("wind", air.wind).vector();
  air.density = table.get("air_density", air.density).number(between(0, 1e5));
  air.drag_coefficient =
      table.get("drag_coefficient", air.drag_coefficient).number(between(0, 1e3));
  scene.air = air;
}

CollisionSpec read_collision(const Setting& table) {
  table.allow({"detector", "ccd", "response", "offset", "distance", "friction"});
  CollisionSpec collision{choose_plugin_in<Detector>(table, "bvh"),
                          choose_plugin_in<Ccd>(table, "additive"),
                          choose_plugin_in<Response>(table, "barrier")};
  collision.offset = table.get("offset", collision.offset).number(between(0, 1e3));
  collision.distance = table.get("distance", collision.distance).number(between(1e-9, 1e3));
  return collision;
}

ParallelSpec read_parallel(const Setting& table) {
  table.allow({"reproducible", "rebalance", "rebalance_every"});
  const ParallelSpec usual;
  return {table.get("reproducible", usual.reproducible).flag(),
          table.get("rebalance", usual.rebalance).flag(),
          table.get("rebalance_every", 0).integer(between(0, most_steps))};
}

CheckpointSpec read_checkpoint_spec(const Setting& table) {
  table.allow({"every", "wall_limit"});
  const CheckpointSpec usual;
  return {table.get("every", usual.every).number(at_least(0)),
          table.get("wall_limit", usual.wall_limit).number(at_least(0))};
}

PerturbSpec read_perturb(const Setting& table) {
  table.allow({"size", "seed"});
  return {table.get("size", 1e-6).number(between(0, 1)),
          table.get("seed", 0).integer(between(0, 1e9))};
}

OutputSpec read_output(const Setting& table) {
  table.allow({"fields", "precision"});
  const Words known = OutputSpec().fields;
  OutputSpec output{{}, table.get("precision", "double").word({"double", "single"}) == "single"};
  for (const Setting& name : table.get("fields", known).items())
    output.fields.push_back(name.word(known));
  return output;
}

std::variant<Plane, Capsule, MeshSource> read_round_or_flat(const std::string& kind,
                                                            const Setting& shape) {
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

ObstacleSpec read_obstacle(const Setting& table, Surroundings& around) {
  table.allow({"name", "plane", "sphere", "capsule", "mesh", "units", "up", "rotate", "translate",
               "motion", "friction"});
  const std::string kind = table.one_of({"plane", "sphere", "capsule", "mesh"});
  const std::string usual =
      kind == "mesh" ? std::filesystem::path(table.at(kind).text()).stem().string() : kind;
  ObstacleSpec obstacle{
      read_name(table, usual, around), table.place(),      {},
      read_placement(table),           read_motion(table), read_friction(table, around.friction)};
  if (kind == "mesh") {
    obstacle.shape = read_surface_source(table, around.folder);
  } else {
    refuse_mesh_keys(table);
    obstacle.shape = read_round_or_flat(kind, table.at(kind));
  }
  return obstacle;
}

}  // namespace

Scene parse_scene(const std::string& text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides) {
  return make_scene(parse_toml(text, file.string()), file, overrides);
}

Scene make_scene(Value input, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides) {
  Scene scene;
  scene.file = file.string();
  scene.resolved = std::move(input);
  for (const std::string& assignment : overrides) apply_override(scene.resolved, assignment);

  const Setting root(scene.resolved);
  root.allow({"time", "world", "integrator", "collision", "parallel", "checkpoint", "output",
              "track", "perturb", "plugins", "cloth", "obstacle"});
  load_libraries(root, file.parent_path());
  scene.time = read_time(root.table("time"));
  read_world(root.table("world"), scene);
  scene.integrator = choose_plugin_in<Integrator>(root, "newton");
  scene.collision = read_collision(root.table("collision"));
  scene.parallel = read_parallel(root.table("parallel"));
  scene.checkpoint = read_checkpoint_spec(root.table("checkpoint"));
  scene.output = read_output(root.table("output"));
  if (const std::optional<Setting> track = root.find("track"))
    scene.track = read_track(*track, file.parent_path(), scene.time);
  if (const std::optional<Setting> perturb = root.find("perturb"))
    scene.perturb = read_perturb(*perturb);
  Surroundings around{file.parent_path(), read_friction(root.table("collision"), 0.3), {}};
  for (const Setting& table : root.tables("cloth")) {
    ClothSpec& cloth = scene.cloths.emplace_back(read_cloth(table, around.folder));
    cloth.name = read_name(table, "cloth", around);
    cloth.friction = read_friction(table, around.friction);
  }
  if (scene.cloths.empty()) root.fail("there is no cloth; add a [[cloth]] table");
  for (const Setting& table : root.tables("obstacle"))
    scene.obstacles.push_back(read_obstacle(table, around));
  require_match(root);
  return scene;
}

Scene read_scene(const Comm& comm, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides) {
  std::string text;
  on_root(comm, [&] { text = read_toml_text(file); });
  text = comm.broadcast(text);
  Scene scene;
  collectively(comm, [&] { scene = parse_scene(text, file, overrides); });
  return scene;
}

}  // namespace weft
