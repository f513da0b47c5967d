#include "io/scenes/read_scene.hpp"

#include <fmt/core.h>

#include <set>

#include "framework/interfaces/integrator.hpp"
#include "io/files.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/read_fabric.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {
namespace {

constexpr std::uintmax_t most_scene_bytes = 16 << 20;
constexpr double most_steps = 1e9;

/// What the tables of objects have in common.
struct Surroundings {
  std::filesystem::path folder;
  double friction = 0;
  std::set<std::string> names;
};

template <class Interface>
Factory<Interface> read_plugin(const Setting& table, const char* usual) {
  return choose_plugin<Interface>(table.table(Interface::kind), usual);
}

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

CollisionSpec read_collision(const Setting& table) {
  table.allow({"detector", "ccd", "response", "offset", "distance", "friction"});
  CollisionSpec collision{read_plugin<Detector>(table, "bvh"), read_plugin<Ccd>(table, "additive"),
                          read_plugin<Response>(table, "barrier")};
  collision.offset = table.get("offset", collision.offset).number(between(0, 1e3));
  collision.distance = table.get("distance", collision.distance).number(between(1e-9, 1e3));
  return collision;
}

Grid read_grid(const Setting& table) {
  table.allow({"size", "vertices"});
  const std::vector<Setting> size = table.at("size").items(2),
                             vertices = table.at("vertices").items(2);
  const Range length = between(1e-9, 1e6), count = between(2, 1e9);
  return {{size[0].number(length), size[1].number(length)},
          vertices[0].integer(count),
          vertices[1].integer(count)};
}

std::vector<Transform> read_copies(const Setting& cloth) {
  std::vector<Transform> copies{read_placement(cloth)};
  const std::optional<Setting> repeat = cloth.find("repeat");
  if (!repeat) return copies;
  repeat->allow({"count", "rotate", "translate"});
  const std::int64_t count = repeat->at("count").integer(between(1, 1e5));
  const Transform each = read_placement(*repeat);
  for (std::int64_t k = 1; k < count; ++k) {
    copies.push_back({each.linear * copies.back().linear,
                      copies.front().shift + static_cast<double>(k) * each.shift});
  }
  return copies;
}

Box read_box(const Setting& table) {
  table.allow({"min", "max"});
  const Box box{table.at("min").vector(), table.at("max").vector()};
  if (min(box.low, box.high) != box.low)
    table.fail("min is above max on some axis; swap them there");
  return box;
}

PinSpec read_pin(const Setting& table) {
  table.allow({"box", "vertices", "motion"});
  PinSpec pin{{}, {}, read_motion(table), table.place()};
  if (table.one_of({"box", "vertices"}) == "box") {
    pin.box = read_box(table.at("box"));
    return pin;
  }
  for (const Setting& id : table.at("vertices").items())
    pin.vertices.push_back(id.integer(at_least(0)));
  if (pin.vertices.empty()) table.fail("this pin selects no vertex; list some, or remove it");
  return pin;
}

ClothSpec read_cloth(const Setting& table, Surroundings& around) {
  table.allow({"name", "grid", "mesh", "units", "up", "fabric", "membrane", "bending", "refine",
               "rotate", "translate", "velocity", "repeat", "friction", "pin"});
  ClothSpec cloth;
  cloth.name = read_name(table, "cloth", around);
  cloth.place = table.place();
  if (table.one_of({"grid", "mesh"}) == "grid") {
    refuse_mesh_keys(table);
    cloth.shape = read_grid(table.at("grid"));
  } else {
    cloth.shape = read_mesh_source(table, around.folder, MeshUse::cloth);
  }
  cloth.refine = static_cast<int>(table.get("refine", 0).integer(between(0, 16)));
  cloth.fabric = read_fabric(table.get("fabric", "cotton"));
  cloth.membrane = read_plugin<Membrane>(table, "isotropic");
  cloth.bending = read_plugin<Bending>(table, "averaged");
  cloth.copies = read_copies(table);
  cloth.velocity = table.get("velocity", Vec3{}).vector();
  cloth.friction = read_friction(table, around.friction);
  for (const Setting& pin : table.tables("pin")) cloth.pins.push_back(read_pin(pin));
  return cloth;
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
    obstacle.shape = read_mesh_source(table, around.folder, MeshUse::surface);
  } else {
    refuse_mesh_keys(table);
    obstacle.shape = read_round_or_flat(kind, table.at(kind));
  }
  return obstacle;
}

}  // namespace

Scene parse_scene(const std::string& text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides) {
  Scene scene;
  scene.file = file.string();
  scene.resolved = parse_toml(text, scene.file);
  for (const std::string& assignment : overrides) apply_override(scene.resolved, assignment);

  const Setting root(scene.resolved);
  root.allow({"time", "world", "integrator", "collision", "cloth", "obstacle"});
  scene.time = read_time(root.table("time"));
  const Setting world = root.table("world");
  world.allow({"gravity", "drag"});
  scene.gravity = world.get("gravity", scene.gravity).vector();
  scene.drag = world.get("drag", scene.drag).number(between(0, 1e9));
  scene.integrator = read_plugin<Integrator>(root, "newton");
  scene.collision = read_collision(root.table("collision"));
  Surroundings around{file.parent_path(), read_friction(root.table("collision"), 0.3), {}};
  for (const Setting& table : root.tables("cloth"))
    scene.cloths.push_back(read_cloth(table, around));
  if (scene.cloths.empty()) root.fail("there is no cloth; add a [[cloth]] table");
  for (const Setting& table : root.tables("obstacle"))
    scene.obstacles.push_back(read_obstacle(table, around));
  return scene;
}

Scene read_scene(const Comm& comm, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides) {
  std::string text;
  on_root(comm, [&] { text = decode_text(read_file(file, most_scene_bytes)); });
  text = comm.broadcast(text);
  Scene scene;
  collectively(comm, [&] { scene = parse_scene(text, file, overrides); });
  return scene;
}

}  // namespace weft
