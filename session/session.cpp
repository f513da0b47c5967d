#include "session/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/files.hpp"
#include "io/process.hpp"
#include "io/scenes/read_scene.hpp"
#include "io/series/run_files.hpp"
#include "session/commands.hpp"
#include "session/edited.hpp"
#include "session/model_files.hpp"
#include "session/sewing.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

// Each holds a whole state, contacts included.
constexpr std::size_t most_snapshots = 4;

std::int64_t frames_to_come(const Simulation& simulation) {
  const std::int64_t steps = simulation.steps_taken();
  return simulation.schedule().last_frame() -
         (steps > 0 ? steps / simulation.schedule().steps_per_frame() : -1);
}

class Reports final : public Observer {
 public:
  void on_step(const StepReport& report) override { all.push_back(report); }

  std::vector<StepReport> all;
};

}  // namespace

Session::Session(std::shared_ptr<Simulation> simulation) : simulation_(std::move(simulation)) {
  inputs_.stop();
}

Session::Session(const Comm& comm, const Scene& scene) {
  Scene checked = scene;
  collectively(comm, [&] { require_a_frame(checked); });
  simulation_ = std::make_shared<Simulation>(comm, sew_and_fit(comm, std::move(checked)));
  if (const std::optional<BadStart> bad = simulation_->check_start())
    throw Refusal(model().scene.file + ": " + bad->message);
  inputs_.stop();
}

Session::Session(const Comm& comm, const fs::path& checkpoint, const Words& overrides,
                 Continuation how)
    : loaded_from_(absolute(checkpoint)), is_changed_(!overrides.empty()) {
  CheckpointNotes stored;
  simulation_ = read_checkpoint(comm, checkpoint, overrides, &stored, how);
  for (const Json& command : stored.session.value("commands", Json::array()))
    commands_.push_back(command.dump());
  inputs_.stop();
}

Json Session::commands() const {
  Json list = Json::array();
  for (const std::string& command : commands_) list.push_back(Json::parse(command));
  return list;
}

CheckpointNotes Session::notes(bool with_drags) const {
  CheckpointNotes notes;
  if (with_drags) notes.drags = model().drags;
  if (!commands_.empty()) notes.session["commands"] = commands();
  return notes;
}

void Session::begin_recording(OutputFolder& output, bool is_open_ended,
                              WallClock::time_point started) {
  const ModelFiles model_files(model());
  model_files.reserve_in(output);
  if (!is_open_ended && simulation_->steps_taken() == 0) refuse_bad_start(*simulation_, output);
  output.begin();
  model_files.write(output.path());
  stop_recording();
  recording_ = std::make_unique<Recording>(
      *simulation_, SeriesTarget{output.path(), is_open_ended ? 0 : frames_to_come(*simulation_)},
      [this] { return notes(true); }, started, false);
}

void Session::run(RunFolder& output, std::span<Observer* const> observers,
                  WallClock::time_point started) {
  begin_recording(output, false, started);
  run_to_end(observers);
}

void Session::resume(OutputFolder& output, std::int64_t kept, std::span<Observer* const> observers,
                     WallClock::time_point started) {
  const fs::path& folder = output.path();
  const std::int64_t steps = simulation_->steps_taken();
  output.begin();
  on_root(output.comm(), [&] {
    remove_drafts(folder, run_file_names());
    for (const std::string& name : run_file_names()) {
      const bool is_series = name.ends_with(".vtkhdf") || name.ends_with(".xdmf");
      if (is_series ? kept == 0 : name == steps_file && steps == 0) fs::remove(folder / name);
    }
  });

  recording_ = std::make_unique<Recording>(
      *simulation_,
      SeriesTarget{folder, std::max<std::int64_t>(1, frames_to_come(*simulation_)), kept},
      [this] { return notes(true); }, started, !is_changed_);
  run_to_end(observers);
}

void Session::run_to_end(std::span<Observer* const> observers) {
  Checkpointer& checkpointer = recording_->checkpointer();
  bool is_finished = false;
  recording_->watch([&](std::vector<Observer*> all) {
    all.insert(all.end(), observers.begin(), observers.end());
    is_finished = simulation_->run(all, [&] { return checkpointer.should_stop(); });
  });
  const std::string reason = is_finished ? "" : checkpointer.reason_to_stop(),
                    folder = shell_word(recording_->folder());
  recording_->finish(reason);
  recording_.reset();
  if (!is_finished)
    throw Stopped(fmt::format("stopped at {:.6g} s by {}; go on with: weft resume {}",
                              simulation_->state().time, reason, folder));
}

std::vector<StepReport> Session::step() {
  Reports reports;
  const auto take_step = [&](std::vector<Observer*> observers) {
    observers.push_back(&reports);
    if (seams_) observers.push_back(&*seams_);
    simulation_->step(observers);
  };
  recording_ ? recording_->watch(take_step) : take_step({});
  return std::move(reports.all);
}

void Session::record(std::unique_ptr<RunFolder> output) {
  std::ranges::for_each(inputs_.files(), note_input);
  begin_recording(*output, true, WallClock::now());
  output_ = std::move(output);
  try {
    recording_->watch(
        [&](const std::vector<Observer*>& observers) { simulation_->show(observers); });
  } catch (const CollectiveError&) {
    recording_.reset();
    output_.reset();
    throw;
  }
}

void Session::stop_recording() {
  if (!recording_) return;
  const std::unique_ptr<RunFolder> output = std::move(output_);
  const std::unique_ptr<Recording> recording = std::move(recording_);
  recording->finish();
  recorded_[weakly_canonical(recording->folder())] = {
      file_digest(recording->folder() / record_file), recording->has_users_checkpoint()};
}

void Session::note_exception(const std::string& status, const std::string& message) {
  if (recording_) recording_->note_exception(status, message);
}

bool Session::has_recorded(const fs::path& folder) const {
  const auto found = recorded_.find(weakly_canonical(folder));
  return model().comm.any(model().comm.is_root() && found != recorded_.end() &&
                          found->second.first == file_digest(folder / record_file));
}

void Session::save(const fs::path& folder, bool overwrite) {
  if (seams_) throw Refusal("a checkpoint cannot hold open seams; save once they are welded");
  std::error_code error;
  if (model().comm.any(recording_ && equivalent(recording_->folder(), folder, error))) {
    save_beside_frames(folder, overwrite || !recording_->has_users_checkpoint());
    return recording_->keep_checkpoint();
  }
  const bool is_own_run = has_recorded(folder);
  RunFolder output(model().comm, folder, is_own_run ? IfThere::keep : replace_if(overwrite));
  if (is_own_run) {
    auto& [digest, is_users] = recorded_[weakly_canonical(folder)];
    save_beside_frames(folder, overwrite || !is_users);
    is_users = true;
    on_root(model().comm, [&] { record_checkpoint_time(folder, simulation_->state().time); });
    digest = file_digest(folder / record_file);
    return;
  }
  // A checkpoint without frames may make way for its successor, as it does in a resumed run.
  for (const fs::path& input : inputs_.files()) {
    if (input != loaded_from_ || exists(folder / "cloth.vtkhdf", error)) note_input(input);
  }
  const ModelFiles model_files(model());
  model_files.reserve_in(output);
  output.begin(checkpoint_file);
  model_files.write(folder);
  write_checkpoint(*simulation_, folder / checkpoint_file, notes(false));
}

void Session::save_beside_frames(const fs::path& folder, bool may_replace) {
  const fs::path file = folder / checkpoint_file;
  on_root(model().comm, [&] {
    if (exists(symlink_status(file)) && !(may_replace && is_run_file(file)))
      throw InputError(file.string() + ": this exists already; " +
                       (is_run_file(file) ? "add overwrite=True" : "move it") +
                       ", or choose another folder");
    sync_run_files(folder);
  });
  write_checkpoint(*simulation_, file, notes(false));
}

void Session::replace(std::shared_ptr<Simulation> next, bool has_new_mesh) {
  if (recording_) recording_->follow(*next, has_new_mesh);
  seams_.reset();
  simulation_ = std::move(next);
  if (!model().stitching.stitches.empty()) seams_.emplace(*simulation_);
}

Session::Sources Session::apply(const Value& command) {
  const Change change = read_command(model().comm, command);
  Snapshot before{model().scene, change.edit != nullptr || is_adaptive(model().scene),
                  sort_state(model(), simulation_->state()), simulation_->steps_taken(),
                  model().drags};
  Sources sources;
  if (before.changes_mesh) before.scene = with_meshes_of(model(), std::move(before.scene));
  if (change.edit) {
    Edited result = edited(*simulation_, change.edit(*simulation_));
    replace(std::move(result.simulation), true);
    sources = all_gather(model().comm, std::move(result.sources));
    sources.resize(model().simulated_vertex_count);
  } else {
    change.in_place(*simulation_);
  }
  Json entry = to_json(command);
  entry["step"] = before.steps;
  commands_.push_back(entry.dump(-1, ' ', false, Json::error_handler_t::replace));
  if (snapshots_.size() == most_snapshots) snapshots_.pop_front();
  snapshots_.push_back(std::move(before));
  if (recording_) recording_->checkpointer().fall_behind();
  return sources;
}

void Session::undo() {
  if (snapshots_.empty())
    throw Refusal(fmt::format(
        "there is no change to take back; only the last {} since the start or the load can be",
        most_snapshots));
  const Snapshot& last = snapshots_.back();
  if (recording_ && last.steps != simulation_->steps_taken())
    throw Refusal("steps have been recorded since the last change; stop recording first");
  const auto earlier = std::make_shared<Simulation>(
      model().comm, last.changes_mesh ? last.scene : with_meshes_of(model(), last.scene));
  earlier->recall_pins(last.state);
  earlier->hold(last.drags);
  earlier->restore(last.state, last.steps);
  replace(earlier, last.changes_mesh);
  snapshots_.pop_back();
  commands_.pop_back();
}

}  // namespace weft
