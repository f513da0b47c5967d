#include "io/scenes/read_scene.hpp"

#include <fmt/format.h>

#include <set>

#include "framework/core/text.hpp"
#include "framework/interfaces/detector.hpp"
#include "framework/interfaces/integrator.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/interfaces/untangler.hpp"
#include "framework/model/schedule.hpp"
#include "io/scenes/placement.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_selection.hpp"
#include "io/scenes/table_keys.hpp"
#include "io/scenes/toml_value.hpp"
#include "io/series/read_look.hpp"

namespace weft {
namespace {

constexpr double most_steps = 1e9;

/// Returns the name that an object's table gives, or else the first free one like `usual`.
std::string claim_name(const Setting& table, std::string usual, std::set<std::string>& taken) {
  const std::optional<Setting> given = table.find("name");
  const std::string stem = usual;
  for (int k = 2; taken.contains(usual); ++k) usual = fmt::format("{}-{}", stem, k);
  const std::string name = given ? given->text() : usual;
  if (!taken.insert(name).second) given->fail("another object has this name; choose a new one");
  return name;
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

OutputSpec read_output(const Setting& table, bool has_garments, bool has_textures) {
  table.allow({"fields", "precision"});
  Words known = OutputSpec().fields, usual = known;
  known.insert(known.end(), {"ease", "uv"});
  if (has_garments) usual.emplace_back("ease");
  if (has_textures) usual.emplace_back("uv");
  OutputSpec output{{}, table.get("precision", "double").word({"double", "single"}) == "single"};
  for (const Setting& name : table.get("fields", usual).items())
    output.fields.push_back(name.word(known));
  return output;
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

ObjectSpec read_common(const Setting& table, const std::filesystem::path& folder,
                       const std::string& name, double friction, Object::Role role,
                       const Scene& scene) {
  ObjectSpec spec{table.get("name", name).text(),
                  table.place(),
                  read_friction(table, friction),
                  find_look(table, folder),
                  {},
                  {}};
  if (role == Object::Role::obstacle) return spec;
  spec.velocity = table.get("velocity", Vec3{}).vector();
  const auto groups =
      role == Object::Role::cloth ? std::optional(collect_groups(table)) : std::nullopt;
  for (const Setting& pin : table.tables("pin")) spec.pins.push_back(read_pin(pin, scene, groups));
  return spec;
}

void require_methods_for(const std::string& kind, const Setting& table, const Scene& scene) {
  const std::unique_ptr<Response> response = scene.collision.response();
  if (!integrator_offers(scene.resolved, Integrator::moves_other_objects) ||
      (response->needs_clean_start() && !response->needs_every_pair()))
    table.fail("these methods cannot move " + kind +
               "; set integrator to newton, and collision.response to barrier or none");
}

void read_objects(const Setting& root, const std::filesystem::path& folder, Scene& scene) {
  const double friction = read_friction(root.table("collision"), 0.3);
  const auto kinds = object_kinds();
  std::set<std::string> taken;
  std::map<std::string, Words> names;
  Words simulated;
  for (const auto& [key, kind] : kinds) {
    for (const Setting& table : root.tables(key)) {
      const std::string usual = kind->usual_name(table);
      names[key].push_back(claim_name(table, usual.empty() ? key : usual, taken));
    }
    if (kind->role() != Object::Role::obstacle) simulated.push_back("a [[" + key + "]]");
  }
  // Obstacles are read first, since the other objects may name them.
  for (const bool are_obstacles : {true, false}) {
    for (const auto& [key, kind] : kinds) {
      if ((kind->role() == Object::Role::obstacle) != are_obstacles) continue;
      for (auto name = names[key].begin(); const Setting& table : root.tables(key)) {
        kind->read({table, folder,
                    [&, role = kind->role()] {
                      return read_common(table, folder, *name, friction, role, scene);
                    }},
                   scene);
        if (kind->role() == Object::Role::other) require_methods_for(key, table, scene);
        ++name;
      }
    }
  }
  if (scene.cloths.empty() && scene.others.empty())
    root.fail("there is no cloth; add " + alternatives(simulated) + " table");
}

/// Only an effect that has parameters gets a table in the resolved scene.
std::vector<Factory<Effect>> read_effects(const Setting& root) {
  const Words names = plugin_names(Effect::kind);
  if (const std::optional<Setting> given = root.find("effects")) given->allow(names);
  std::vector<Factory<Effect>> effects;
  for (const std::string& name : names) {
    const PluginEntry& entry = plugins().at(Effect::kind).at(name);
    Value none;
    const bool is_idle =
        entry.parameters.empty() && !(root.find("effects") && root.at("effects").find(name));
    effects.push_back(std::any_cast<Factory<Effect>>(
        entry.configure(is_idle ? Setting(none) : root.table("effects").table(name))));
  }
  return effects;
}

}  // namespace

void read_world(const Setting& table, Scene& scene) {
  table.allow(names_of(world_keys()));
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
  load_libraries(root, file.parent_path(), libraries_named_by);
  scene.effects = read_effects(root);
  Words keys{"time",       "world",  "integrator", "collision", "parallel",
             "checkpoint", "output", "perturb",    "effects",   "plugins"};
  std::vector<std::unique_ptr<TableReader>> readers;
  for (auto& [name, kind] : object_kinds()) {
    keys.push_back(name);
    readers.push_back(std::move(kind));
  }
  for (const Factory<Effect>& effect : scene.effects) readers.push_back(effect());
  for (const auto& reader : readers) std::ranges::move(reader->tables(), std::back_inserter(keys));
  root.allow(keys);

  scene.time = read_time(root.table("time"));
  read_world(root.table("world"), scene);
  scene.integrator = choose_plugin_in<Integrator>(root, "newton");
  scene.collision = read_collision(
      root.table("collision"),
      integrator_offers(root.value(), Integrator::has_own_contact) ? "none" : "barrier");
  scene.parallel = read_parallel(root.table("parallel"));
  scene.checkpoint = read_checkpoint_spec(root.table("checkpoint"));

  if (const std::optional<Setting> perturb = root.find("perturb"))
    scene.perturb = read_perturb(*perturb);
  read_objects(root, file.parent_path(), scene);
  fit_contact_distance(scene);
  const bool has_garments = std::ranges::any_of(
      scene.cloths, [](const ClothSpec& cloth) { return !cloth.panels.empty(); });
  scene.output = read_output(root.table("output"), has_garments,
                             std::ranges::any_of(root.tables("cloth"), [](const Setting& cloth) {
                               return !cloth.find("grid") && !cloth.find("revolve");
                             }));
  for (const auto& reader : readers) reader->read_tables(root, file.parent_path(), scene);
  require_match(root);
  if (const auto response = scene.collision.response();
      scene.parallel.reproducible && scene.collision.detector()->backup() &&
      response->needs_clean_start() && !response->needs_every_pair())
    root.at("parallel")
        .at("reproducible")
        .fail(
            "what this detector misses depends on the ranks; set collision.detector to bvh, or "
            "collision.response to barrier");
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
