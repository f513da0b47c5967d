#include "io/scenes/read_scene.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/text.hpp"
#include "framework/driver/schedule.hpp"
#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/untangler.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_cloth.hpp"
#include "io/scenes/read_hair.hpp"
#include "io/scenes/read_obstacle.hpp"
#include "io/scenes/read_track.hpp"
#include "io/scenes/toml_value.hpp"

namespace weft {
namespace {

constexpr double most_steps = 1e9;

/// What the tables of objects have in common.
struct Surroundings {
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
  table.allow({"duration", "step", "frame_rate", "settle"});
  TimeSpec time;
  time.duration = table.at("duration").number(at_least(0));
  time.step = table.get("step", time.step).number(between(1e-12, 1e9));
  time.frame_rate = table.get("frame_rate", time.frame_rate).number(between(1e-6, 1e12));
  if (const std::optional<Setting> settle = table.find("settle"))
    time.settle = settle->number(at_least(0));
  if (time.duration * std::max(1 / time.step, time.frame_rate) > most_steps) {
    table.fail(fmt::format("this is over {:g} steps; shorten the duration, or lengthen the step",
                           most_steps));
  }
  return time;
}

CollisionSpec read_collision(const Setting& table, const char* usual_response) {
  table.allow({"detector", "ccd", "response", "offset", "distance", "friction", "untangle"});
  CollisionSpec collision{choose_plugin_in<Detector>(table, "bvh"),
                          choose_plugin_in<Ccd>(table, "additive"),
                          choose_plugin_in<Response>(table, usual_response)};
  collision.offset = table.get("offset", collision.offset).number(between(0, 1e3));
  const std::optional<Setting> distance = table.find("distance");
  collision.by_thickness = !distance;
  if (distance) collision.distance = distance->number(between(1e-9, 1e3));
  if (const Setting untangle = table.get("untangle", false);
      untangle.value().kind != Value::Kind::flag) {
    collision.untangler = choose_plugin<Untangler>(untangle, "push");
  } else if (untangle.flag()) {
    collision.untangler = [] { return make_plugin<Untangler>("push"); };
  }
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

OutputSpec read_output(const Setting& table, bool has_garments) {
  table.allow({"fields", "precision"});
  Words known = OutputSpec().fields;
  known.emplace_back("ease");
  OutputSpec output{{}, table.get("precision", "double").word({"double", "single"}) == "single"};
  for (const Setting& name :
       table.get("fields", has_garments ? known : OutputSpec().fields).items())
    output.fields.push_back(name.word(known));
  return output;
}

SewSpec read_sew(const Setting& table) {
  table.allow({"speed", "weld_distance", "drag", "step", "fit", "settle"});
  const SewSpec usual;
  return {table.get("speed", usual.speed).number(between(1e-6, 1e3)),
          table.get("weld_distance", usual.weld_distance).number(between(1e-6, 1)),
          table.get("drag", usual.drag).number(between(0, 1e9)),
          table.get("step", usual.step).number(between(1e-5, 10)),
          table.get("fit", usual.fit).number(between(0, 1e4)),
          table.get("settle", usual.settle).number(above(0))};
}

/// Says where the list of libraries has come from.
NamedBy apply_overrides(Value& input, const std::vector<std::string>& overrides) {
  std::optional<Value> libraries;
  if (const Value* const listed = input.find("plugins")) libraries = *listed;
  input.remove("plugins");
  for (const std::string& assignment : overrides) apply_override(input, assignment);
  if (input.find("plugins") != nullptr) return NamedBy::user;
  if (libraries) input.set("plugins", *libraries);
  return NamedBy::file;
}

int find_obstacle(const Setting& name, const Words& names) {
  const auto found = std::ranges::find(names, name.text());
  if (found == names.end())
    name.fail(fmt::format("there is no obstacle '{}'; {}", printable(name.text()),
                          names.empty() ? "add one" : suggestion(name.text(), names)));
  return static_cast<int>(found - names.begin());
}

void find_followed(const Setting& table, const Words& names, std::vector<PinSpec>& pins) {
  for (auto pin = pins.begin(); const Setting& given : table.tables("pin")) {
    const std::optional<Setting> follow = given.find("follow");
    (pin++)->follow = follow ? find_obstacle(*follow, names) : -1;
  }
}

void read_objects(const Setting& root, const std::filesystem::path& folder, Scene& scene) {
  Surroundings around{read_friction(root.table("collision"), 0.3), {}};
  const std::vector<Setting> cloths = root.tables("cloth");
  for (const Setting& table : cloths) {
    ClothSpec& cloth =
        scene.cloths.emplace_back(read_cloth(table, folder, scene.integrator()->has_inertia()));
    cloth.name = read_name(table, "cloth", around);
    cloth.friction = read_friction(table, around.friction);
  }
  const std::vector<Setting> hairs = root.tables("hair");
  for (const Setting& table : hairs) {
    HairSpec& hair = scene.hairs.emplace_back(read_hair(table, folder));
    hair.name = read_name(table, "hair", around);
    hair.friction = read_friction(table, around.friction);
    const std::unique_ptr<Response> response = scene.collision.response();
    if (!integrator_offers(root.value(), Integrator::moves_hair) ||
        (response->needs_clean_start() && !response->needs_every_pair()))
      table.fail(
          "these methods cannot move hair; set integrator to newton, and collision.response to "
          "barrier or none");
  }
  if (cloths.empty() && hairs.empty())
    root.fail("there is no cloth; add a [[cloth]] or a [[hair]] table");

  const bool lets_bodies_yield = integrator_offers(root.value(), Integrator::moves_flesh) &&
                                 scene.integrator()->has_inertia() &&
                                 scene.collision.response()->needs_every_pair() &&
                                 scene.time.settle == 0;
  Words names;
  for (const Setting& table : root.tables("obstacle")) {
    ObstacleSpec& obstacle =
        scene.obstacles.emplace_back(read_obstacle(table, folder, lets_bodies_yield));
    obstacle.name = names.emplace_back(read_name(table, obstacle.name, around));
    obstacle.friction = read_friction(table, around.friction);
  }

  for (std::size_t k = 0; k < cloths.size(); ++k)
    find_followed(cloths[k], names, scene.cloths[k].pins);
  for (std::size_t k = 0; k < hairs.size(); ++k) {
    HairSpec& hair = scene.hairs[k];
    find_followed(hairs[k], names, hair.pins);
    const std::optional<Setting> scalp = hairs[k].find("scalp");
    if (!scalp) continue;
    hair.roots->follow = hair.scalp = find_obstacle(*scalp, names);
    hair.placement = scene.obstacles[hair.scalp].placement;
    if (hair.style.curves.empty() &&
        std::holds_alternative<Plane>(scene.obstacles[hair.scalp].shape))
      scalp->fail("a plane has no end to spread guides to; use a mesh, or give the style 'curves'");
  }
}

}  // namespace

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

Scene parse_scene(const std::string& text, const std::filesystem::path& file,
                  const std::vector<std::string>& overrides) {
  return make_scene(parse_toml(text, file.string()), file, overrides);
}

Scene make_scene(Value input, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides) {
  Scene scene;
  scene.file = file.string();
  scene.resolved = std::move(input);
  const NamedBy libraries_named_by = apply_overrides(scene.resolved, overrides);

  const Setting root(scene.resolved);
  root.allow({"time", "world", "integrator", "collision", "parallel", "checkpoint", "output",
              "track", "perturb", "sew", "plugins", "cloth", "hair", "obstacle"});
  load_libraries(root, file.parent_path(), libraries_named_by);
  scene.time = read_time(root.table("time"));
  read_world(root.table("world"), scene);
  scene.integrator = choose_plugin_in<Integrator>(root, "newton");
  scene.collision = read_collision(
      root.table("collision"),
      integrator_offers(root.value(), Integrator::has_own_contact) ? "none" : "barrier");
  scene.parallel = read_parallel(root.table("parallel"));
  scene.checkpoint = read_checkpoint_spec(root.table("checkpoint"));

  if (const std::optional<Setting> track = root.find("track"))
    scene.track = read_track(*track, file.parent_path(), scene.time);
  if (const std::optional<Setting> perturb = root.find("perturb"))
    scene.perturb = read_perturb(*perturb);
  read_objects(root, file.parent_path(), scene);
  fit_contact_distance(scene);
  const bool has_garments = std::ranges::any_of(
      scene.cloths, [](const ClothSpec& cloth) { return !cloth.panels.empty(); });
  scene.output = read_output(root.table("output"), has_garments);
  if (has_garments || root.find("sew")) scene.sew = read_sew(root.table("sew"));
  require_match(root);
  return scene;
}

Scene read_scene(const Comm& comm, const std::filesystem::path& file,
                 const std::vector<std::string>& overrides) {
  std::string text;
  on_root(comm, [&] { text = read_toml_text(file); });
  text = comm.broadcast(text);
  Scene scene;
  collectively(comm, [&] {
    scene = parse_scene(text, file, overrides);
    require_a_frame(scene);
  });
  return scene;
}

void require_a_frame(Scene& scene) {
  const TimeSpec& time = scene.time;
  if (time.duration == 0 || Schedule(time).last_frame() > 0) return;
  Setting(scene.resolved)
      .at("time")
      .at("duration")
      .fail(fmt::format("a run ends at a frame, and {:g} s is less than one at the frame rate of "
                        "{:g} a second, so no "
                        "step would be taken; give at least {:g} s, or raise time.frame_rate",
                        time.duration, time.frame_rate, 1 / time.frame_rate));
}

}  // namespace weft
