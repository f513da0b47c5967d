#include "analysis/live/live_simulation.hpp"

#include <fmt/format.h>

#include <set>

#include "analysis/live/read_state.hpp"
#include "analysis/sew/sewing.hpp"
#include "framework/interfaces/energy.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/run/run_directory.hpp"
#include "io/scenes/plugin_choice.hpp"
#include "io/scenes/read_fabric.hpp"
#include "io/scenes/read_scene.hpp"

namespace weft {
namespace {

class Reports final : public Observer {
 public:
  void on_step(const StepReport& report) override { all.push_back(report); }

  std::vector<StepReport> all;
};

}  // namespace

LiveSimulation::LiveSimulation(const Comm& comm, const Scene& scene)
    : simulation_(std::make_unique<Simulation>(comm, sew_and_fit(comm, scene))) {
  if (const std::optional<BadStart> bad = simulation_->check_start())
    throw Refusal(model().scene.file + ": " + bad->message);
}

LiveSimulation::LiveSimulation(const Comm& comm, const std::filesystem::path& checkpoint)
    : simulation_(read_checkpoint(comm, checkpoint)) {}

void LiveSimulation::record(const std::filesystem::path& folder, bool overwrite) {
  Scene scene = model().scene;
  protect_garments(model().comm, scene, folder);
  check_run_directory(model().comm, folder, overwrite);
  stop_recording();
  record_ = std::make_unique<LiveRecord>(*simulation_, folder);
}

void LiveSimulation::stop_recording() {
  if (const std::unique_ptr<LiveRecord> record = std::move(record_)) record->set_status("done");
}

void LiveSimulation::save(const std::filesystem::path& folder, bool overwrite) {
  if (seams_) throw Refusal("a checkpoint cannot hold open seams; save once they are welded");
  check_run_directory(model().comm, folder, overwrite);
  const std::unique_ptr<FolderLock> lock = claim_run_directory(model().comm, folder);
  record_model(model(), folder);

  // A checkpoint is never past the end of its scene.
  const Schedule& schedule = simulation_->schedule();
  Value resolved = model().scene.resolved;
  if (const std::int64_t steps = simulation_->steps_taken(), each = schedule.steps_per_frame();
      steps > schedule.step_count())
    resolved.find("time")->set("duration",
                               to_value(schedule.time((steps + each - 1) / each * each)));
  write_checkpoint(*simulation_, folder / "checkpoint.h5", resolved);
}

std::vector<StepReport> LiveSimulation::step() {
  Reports reports;
  std::vector<Observer*> observers = record_ ? record_->observers() : std::vector<Observer*>();
  observers.push_back(&reports);
  if (seams_) observers.push_back(&*seams_);
  simulation_->step(observers);
  if (record_ && simulation_->steps_taken() % simulation_->schedule().steps_per_frame() == 0)
    simulation_->show(observers);
  for (Observer* observer : observers) observer->between_steps();
  return std::move(reports.all);
}

void LiveSimulation::require_free(std::span<const VertexId> vertices) const {
  const std::vector<Vec3> pinned = gather(model(), vertices, [&](LocalIndex v) {
    return Vec3{
        model().is_driven(v) && !model().drags.contains(model().mesh.vertices[v].id) ? 1.0 : 0.0, 0,
        0};
  });
  for (std::size_t k = 0; k < vertices.size(); ++k) {
    if (pinned[k].x > 0)
      throw Refusal(
          fmt::format("vertex {} is pinned, or in no triangle; leave it out, or drag it from the "
                      "start in place of its pin",
                      vertices[k]));
  }
}

void LiveSimulation::drag(std::span<const VertexId> vertices, std::span<const Vec3> targets,
                          double seconds) {
  if (integrator_offers(model().scene.resolved, Integrator::has_own_contact))
    throw Refusal("this integrator follows pins alone; to drag vertices, use newton");
  if (!(seconds > 0 && seconds < 1e9))
    throw Refusal("a drag takes some time; give seconds above 0");
  if (targets.size() != vertices.size() ||
      !std::ranges::all_of(targets, [](const Vec3& p) { return norm(p) < 1e7; }))
    throw Refusal("give a finite target for each vertex that is dragged");
  require_free(vertices);
  const State& state = simulation_->state();
  const std::vector<Vec3> now = gather(model(), vertices, [&](LocalIndex v) { return state.x[v]; });
  std::map<VertexId, Drag> drags = model().drags;
  for (std::size_t k = 0; k < vertices.size(); ++k)
    drags[vertices[k]] = {now[k], targets[k], state.time, state.time + seconds};
  simulation_->hold(std::move(drags));
}

void LiveSimulation::release(std::span<const VertexId> vertices) {
  std::map<VertexId, Drag> drags = model().drags;
  for (const VertexId v : vertices) drags.erase(v);
  simulation_->hold(std::move(drags));
}

void LiveSimulation::change_world(const Value& keys) {
  Scene scene = model().scene;
  collectively(model().comm, [&] {
    const Setting world = Setting(scene.resolved).table("world");
    for (const Value& item : keys.items) world.value().set(item.key, item);
    read_world(world, scene);
  });
  simulation_->retune(std::move(scene));
}

int LiveSimulation::find_cloth(const Value& name) const {
  Words names;
  for (const ClothSpec& cloth : model().scene.cloths) {
    if (cloth.host < 0) names.push_back(cloth.name);
  }
  const std::int64_t found = name.kind == Value::Kind::integer
                                 ? name.integer
                                 : std::ranges::find(names, name.text) - names.begin();
  if (found < 0 || found >= std::ssize(names))
    throw Refusal(fmt::format("there is no cloth {}; {}", printable(to_text(name)),
                              names.empty() ? "add one" : "use " + alternatives(names)));
  return static_cast<int>(found);
}

void LiveSimulation::change_fabric(const Value& cloth, Value fabric) {
  const int index = find_cloth(cloth);
  Scene scene = model().scene;
  collectively(model().comm, [&] {
    ClothSpec& spec = scene.cloths[index];
    const Setting table = Setting(scene.resolved).tables("cloth")[index];
    table.value().set("fabric", std::move(fabric));
    spec.fabric = read_fabric(table.at("fabric"), std::filesystem::path(scene.file).parent_path());
    if (!spec.fabric.is_isotropic() && table.at("membrane").at("type").text() == "isotropic")
      table.value().remove("membrane");
    spec.membrane = choose_plugin_in<Membrane>(table, "orthotropic");
  });
  simulation_->retune(std::move(scene));
}

}  // namespace weft
