#include "analysis/live/live_simulation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/sew/sewing.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/files.hpp"
#include "io/output/run_files.hpp"
#include "io/run/model_files.hpp"
#include "io/run/run_directory.hpp"
#include "io/scenes/read_scene.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

class Reports final : public Observer {
 public:
  void on_step(const StepReport& report) override { all.push_back(report); }

  std::vector<StepReport> all;
};

}  // namespace

LiveSimulation::LiveSimulation(const Comm& comm, const Scene& scene) {
  Scene checked = scene;
  collectively(comm, [&] { require_a_frame(checked); });
  simulation_ = std::make_unique<Simulation>(comm, sew_and_fit(comm, std::move(checked)));
  if (const std::optional<BadStart> bad = simulation_->check_start())
    throw Refusal(model().scene.file + ": " + bad->message);
  inputs_.stop();
}

LiveSimulation::LiveSimulation(const Comm& comm, const fs::path& checkpoint)
    : loaded_from_(absolute(checkpoint)), simulation_(read_checkpoint(comm, checkpoint)) {
  inputs_.stop();
}

void LiveSimulation::record(std::unique_ptr<RunFolder> output) {
  std::ranges::for_each(inputs_.files(), note_input);
  auto next = std::make_unique<LiveRecord>(*simulation_, std::move(output));
  stop_recording();
  record_ = std::move(next);
}

void LiveSimulation::stop_recording() {
  const std::unique_ptr<LiveRecord> record = std::move(record_);
  if (!record) return;
  record->finish();
  recorded_[weakly_canonical(record->folder())] = file_digest(record->folder() / record_file);
}

void LiveSimulation::note_exception(const std::string& status, const std::string& message) {
  if (record_) record_->note_exception(status, message);
}

bool LiveSimulation::has_recorded(const fs::path& folder) const {
  const auto found = recorded_.find(weakly_canonical(folder));
  return model().comm.any(model().comm.is_root() && found != recorded_.end() &&
                          found->second == file_digest(folder / record_file));
}

void LiveSimulation::save(const fs::path& folder, bool overwrite) {
  if (seams_) throw Refusal("a checkpoint cannot hold open seams; save once they are welded");
  std::error_code error;
  if (model().comm.any(record_ && equivalent(record_->folder(), folder, error))) {
    save_beside_frames(folder, overwrite);
    return record_->note_checkpoint(simulation_->state().time);
  }

  const bool is_own_run = has_recorded(folder);
  RunFolder output(model().comm, folder, is_own_run ? IfThere::keep : replace_if(overwrite));
  if (is_own_run) {
    save_beside_frames(folder, overwrite);
    return on_root(model().comm, [&] {
      record_checkpoint_time(folder, simulation_->state().time);
      recorded_[weakly_canonical(folder)] = file_digest(folder / record_file);
    });
  }

  // A checkpoint without frames may make way for its successor, as it does in a resumed run.
  for (const fs::path& input : inputs_.files()) {
    if (input != loaded_from_ || exists(folder / "cloth.vtkhdf", error)) note_input(input);
  }
  const ModelFiles model_files(model());
  model_files.reserve_in(output);
  output.begin(checkpoint_file);
  model_files.write(folder);
  write_checkpoint_in(folder);
}

void LiveSimulation::save_beside_frames(const fs::path& folder, bool overwrite) {
  on_root(model().comm, [&] {
    const fs::path file = folder / checkpoint_file;
    if (exists(symlink_status(file)) && !(overwrite && is_run_file(file)))
      throw InputError(file.string() + ": this exists already; " +
                       (is_run_file(file) ? "add overwrite=True" : "move it") +
                       ", or choose another folder");
    sync_run_files(folder);
  });
  write_checkpoint_in(folder);
}

void LiveSimulation::write_checkpoint_in(const fs::path& folder) const {
  // A checkpoint is never past the end of its scene.
  const Schedule& schedule = simulation_->schedule();
  Value resolved = model().scene.resolved;
  if (const std::int64_t steps = simulation_->steps_taken(), each = schedule.steps_per_frame();
      steps > schedule.step_count())
    resolved.find("time")->set("duration",
                               to_value(schedule.time((steps + each - 1) / each * each)));
  write_checkpoint(*simulation_, folder / checkpoint_file, resolved);
}

std::vector<StepReport> LiveSimulation::step() {
  Reports reports;
  std::vector<Observer*> observers = record_ ? record_->observers() : std::vector<Observer*>();
  observers.push_back(&reports);
  if (seams_) observers.push_back(&*seams_);
  try {
    simulation_->step(observers);
    if (record_ && simulation_->steps_taken() % simulation_->schedule().steps_per_frame() == 0)
      simulation_->show(observers);
    for (Observer* observer : observers) observer->between_steps();
  } catch (const CollectiveError& error) {
    if (record_) record_->note_failure(*simulation_, error);
    throw;
  } catch (const std::exception& error) {
    note_exception("failed", error.what());
    throw;
  }
  if (record_) record_->note_success();
  return std::move(reports.all);
}

}  // namespace weft
