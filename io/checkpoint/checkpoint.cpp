#include "io/checkpoint/checkpoint.hpp"

#include <fmt/format.h>

#include "framework/core/registry.hpp"
#include "framework/interfaces/object_kind.hpp"
#include "framework/model/stretch.hpp"
#include "framework/model/sudden_change.hpp"
#include "io/checkpoint/branch_keys.hpp"
#include "io/checkpoint/stored_meshes.hpp"
#include "io/json.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_scene.hpp"

namespace weft {
namespace {

const Words domains{"vertex", "triangle", "run", "pair"};

/// Those keys of a scene that a stored run depends on.
const Words fixed_keys{"/integrator/preview", "/output",
                       "/time/frame_rate",    "/time/settle",
                       "/collision/offset",   "/collision/distance",
                       "/collision/friction", "/collision/response"};

using StoredDrag =
    std::tuple<VertexId, std::array<double, 3>, std::array<double, 3>, double, double>;

struct Header {
  std::string scene_file;
  Json scene;
  /// With its fields empty.
  SortedState state;
  CheckpointNotes notes = {};
};

Header parse_header(const CheckedFile& file) {
  try {
    const Json json = Json::parse(file.header());
    Header header{json.at("scene_file"), json.at("scene"), {json.at("time"), {}}};
    for (const auto& [name, field] : json.at("fields").items()) {
      const auto domain = std::ranges::find(domains, field.at("domain").get<std::string>());
      if (domain == domains.end()) file.damaged("/header");
      header.state.fields[name] = {
          static_cast<State::Domain>(domain - domains.begin()), field.at("components"), {}, {}, {}};
    }
    for (const auto& [id, from, to, start, arrival] :
         json.value("drags", std::vector<StoredDrag>()))
      header.notes.drags[id] = {{from[0], from[1], from[2]}, {to[0], to[1], to[2]}, start, arrival};
    header.notes.session = json.value("session", Json::object());
    if (!header.notes.session.is_object()) file.damaged("/header");
    return header;
  } catch (const Json::exception&) {
    file.damaged("/header");
  }
}

void read_fields(const CheckedFile& file, SortedState& state) {
  for (auto& [name, field] : state.fields) {
    field.block = file.block<double>("/state/" + name + "/cloth", field.components);
    field.sides = file.block<double>("/state/" + name + "/sides", 3 * field.components);
    field.common = file.whole<double>("/state/" + name + "/common", field.components);
  }
}

Scene changed_scene(const Header& header, const std::string& origin,
                    const std::vector<std::string>& overrides, Continuation how) {
  Value stored = to_value(header.scene, origin);
  const bool is_branch = how == Continuation::branched;
  if (is_branch) forget_defaults(stored);
  Scene scene = make_scene(stored, header.scene_file, overrides);
  // Those are loaded now, perhaps from a new place.
  stored.remove("plugins");
  const Scene original = make_scene(stored, header.scene_file);
  if (scene.time.duration != original.time.duration) require_a_frame(scene);
  const auto fixed_part = [&](Value resolved) {
    if (is_branch) drop_branch_keys(resolved);
    return to_json(resolved);
  };
  const Json before = fixed_part(original.resolved), after = fixed_part(scene.resolved);
  Words keys = fixed_keys;
  if (is_branch)
    std::erase_if(keys, [](const std::string& key) {
      return key == "/output" || key == "/collision/friction";
    });
  for (const std::string& kind : plugin_names(ObjectKind::kind)) keys.push_back("/" + kind);
  for (const std::string& key : keys) {
    // Unordered, since an override may move a key within its table.
    const auto part = [&](const Json& all) {
      return nlohmann::json(all.value(Json::json_pointer(key), Json::array()));
    };
    if (part(before) == part(after)) continue;
    std::string dotted = key.substr(1);
    std::ranges::replace(dotted, '/', '.');
    throw InputError(fmt::format(
        "--set: '{}' cannot change, since {} depends on it; {}", dotted, origin,
        is_branch
            ? "a branch can change an object's fabric, friction, look, shrinkage, loads and force, "
              "and the rest needs a new run"
            : "start a new run for that, or use 'weft branch' for another fabric or friction"));
  }
  if (!std::ranges::equal(original.obstacles, scene.obstacles, {}, &ObstacleSpec::yield_stiffness,
                          &ObstacleSpec::yield_stiffness) ||
      integrator_offers(original.resolved, Integrator::has_own_contact) !=
          integrator_offers(scene.resolved, Integrator::has_own_contact))
    throw InputError("--set: 'integrator' cannot change so, since " + origin +
                     " depends on how it treats the body; start a new run for that");
  return scene;
}

std::int64_t steps_until(double time, const Schedule& schedule, const std::string& origin) {
  const std::int64_t steps = std::llround(time / schedule.step());
  if (std::abs(schedule.time(steps) - time) > 1e-6 * schedule.step())
    throw InputError(
        fmt::format("--set: time.step: {} is at {:.6g} s, where no such step ends; choose a step "
                    "that divides the old one",
                    origin, time));
  if (steps > schedule.step_count())
    throw InputError(
        fmt::format("--set: time.duration: {} is already at {:.6g} s; give a duration that reaches "
                    "a frame at or after that",
                    origin, time));
  return steps;
}

}  // namespace

void write_checkpoint(const Simulation& simulation, const std::filesystem::path& path,
                      const CheckpointNotes& notes) {
  const Model& model = simulation.model();
  // A program may step past the end of its scene, but a checkpoint is never past it.
  const Schedule& schedule = simulation.schedule();
  Value resolved = model.scene.resolved;
  if (const std::int64_t steps = simulation.steps_taken(), each = schedule.steps_per_frame();
      steps > schedule.step_count())
    resolved.find("time")->set("duration",
                               to_value(schedule.time((steps + each - 1) / each * each)));
  SortedState state = sort_state(model, simulation.state());
  const StoredMeshes meshes(model);
  std::vector<ArrayPart> arrays = meshes.arrays();
  Json header{{"scene_file", model.scene.file}, {"scene", to_json(resolved)}, {"time", state.time}};
  for (const auto& [id, d] : notes.drags)
    header["drags"].push_back(StoredDrag{
        id, {d.from.x, d.from.y, d.from.z}, {d.to.x, d.to.y, d.to.z}, d.start, d.arrival});
  if (!notes.session.empty()) header["session"] = notes.session;
  for (auto& [name, field] : state.fields) {
    header["fields"][name] = {{"domain", domains[static_cast<int>(field.domain)]},
                              {"components", field.components}};
    if (!model.comm.is_root()) field.common.clear();
    arrays.emplace_back("/state/" + name + "/cloth", field.block, field.components);
    arrays.emplace_back("/state/" + name + "/sides", field.sides, 3 * field.components);
    arrays.emplace_back("/state/" + name + "/common", field.common, field.components);
  }
  write_checked_file(model.comm, path, to_text(header), arrays);
}

std::optional<double> checkpoint_time(const std::filesystem::path& path) {
  try {
    return parse_header(CheckedFile(Comm::self(), path)).state.time;
  } catch (const CollectiveError&) {
    return std::nullopt;
  }
}

Scene read_stored_scene(const Comm& comm, const std::filesystem::path& path) {
  const auto file = std::make_shared<const CheckedFile>(comm, path);
  const Header header = parse_header(*file);
  Scene scene;
  collectively(
      comm, [&] { scene = make_scene(to_value(header.scene, path.string()), header.scene_file); });
  use_stored_meshes(file, scene);
  for (ClothSpec& cloth : scene.cloths) cloth.adapted.clear();
  return scene;
}

StoredState read_stored_state(const Comm& comm, const std::filesystem::path& path) {
  const CheckedFile file(comm, path);
  Header header = parse_header(file);
  read_fields(file, header.state);
  return {std::move(header.state), std::move(header.notes), header.scene_file};
}

std::unique_ptr<Simulation> read_checkpoint(const Comm& comm, const std::filesystem::path& path,
                                            const std::vector<std::string>& overrides,
                                            CheckpointNotes* notes, Continuation how) {
  const auto file = std::make_shared<const CheckedFile>(comm, path);
  Header header = parse_header(*file);
  if (header.notes.session.contains("sewing"))
    throw Refusal(path.string() + ": its seams are still open; finish them with 'weft resume'");
  Scene scene;
  std::int64_t steps = 0;
  collectively(comm, [&] {
    scene = changed_scene(header, path.string(), overrides, how);
    steps = steps_until(header.state.time, Schedule(scene.time), path.string());
  });
  read_fields(*file, header.state);
  use_stored_meshes(file, scene);
  auto simulation = std::make_unique<Simulation>(comm, std::move(scene));
  if (!header.notes.drags.empty()) {
    simulation->recall_pins(header.state);
    simulation->hold(header.notes.drags);
  }
  if (!fits(simulation->model(), header.state)) file->damaged("/state");
  simulation->restore(header.state, steps);
  if (how == Continuation::branched) {
    const std::optional<Stretch> stretch =
        nearest_to_strain_limit(simulation->model(), simulation->state().x);
    if (stretch && stretch->share() > 1 &&
        integrator_offers(simulation->model().scene.resolved, Integrator::checks_moves))
      throw Refusal(fmt::format("--set: with this fabric, {}; give it a higher strain_limit",
                                stretch->text(simulation->model())));
    if (std::ranges::any_of(overrides, [](const std::string& change) {
          return !change.starts_with("time.duration");
        }))
      note_sudden_change(simulation->model(), simulation->state());
  }
  if (notes != nullptr) *notes = std::move(header.notes);
  return simulation;
}

}  // namespace weft
