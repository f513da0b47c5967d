#include "session/recording.hpp"

#include <algorithm>

#include "io/series/run_files.hpp"
#include "session/object_frames.hpp"

namespace weft {
namespace {

/// Tries something after a failure, whose own message matters more than that of a second one.
void attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const CollectiveError&) {
    return;
  }
}

}  // namespace

Recording::Recording(Simulation& simulation, const SeriesTarget& target,
                     std::function<CheckpointNotes()> notes, WallClock::time_point started,
                     bool has_checkpoint)
    : folder_(target.folder),
      target_(target),
      notes_(std::move(notes)),
      started_(started),
      table_(simulation.model().comm, folder_) {
  attach(simulation);
  has_checkpoint ? checkpointer_->adopt() : checkpointer_->write();
  checkpoint_time_ = simulation.state().time;
  on_root(simulation.model().comm, [&] {
    if (is_run_file(folder_ / sewing_file)) std::filesystem::remove(folder_ / sewing_file);
  });
  record_->write("running");
}

void Recording::attach(Simulation& simulation) {
  simulation_ = &simulation;
  checkpointer_.emplace(simulation, [this] { write_checkpoint(); }, started_);
  record_.emplace(simulation, [this] { return checkpoint_time_; }, folder_);
}

/// The series and the table of steps become durable first, so that no checkpoint is ahead of them.
void Recording::write_checkpoint() {
  if (has_users_checkpoint_ || !simulation_->model().stitching.stitches.empty()) return;
  on_root(simulation_->model().comm, [&] { sync_run_files(folder_); });
  weft::write_checkpoint(*simulation_, folder_ / checkpoint_file, notes_());
  checkpoint_time_ = simulation_->state().time;
}

void Recording::write_record(const std::string& usual_status) {
  ending_ ? record_->write(ending_->first, ending_->second) : record_->write(usual_status);
}

void Recording::watch(const std::function<void(std::vector<Observer*>)>& work) {
  try {
    is_consistent_ = false;
    if (series_.empty()) series_ = series_writers(simulation_->model(), target_);
    std::vector<Observer*> observers(series_.size());
    std::ranges::transform(series_, observers.begin(),
                           [](const auto& writer) { return writer.get(); });
    observers.insert(observers.end(), {&table_, &*checkpointer_, &*record_});
    work(observers);
    is_consistent_ = true;
    ending_.reset();
  } catch (const CollectiveError& error) {
    const bool is_stop = error.status() == ExitStatus::resumable;
    ending_.emplace(is_stop ? "stopped" : "failed", error.what());
    // After a failed write, the series may lack a frame that the state is past.
    is_consistent_ = is_stop || dynamic_cast<const StepFailure*>(&error) != nullptr;
    if (is_consistent_) attempt([&] { checkpointer_->write_if_behind(); });
    attempt([&] { write_record(""); });
    // A program may go on from the start of the step, so the halves that were accepted must go.
    if (target_.frames_to_come == 0)
      attempt(
          [&] { table_.go_back_to(simulation_->state().time, simulation_->schedule().step()); });
    throw;
  } catch (const std::exception& error) {
    note_exception("failed", error.what());
    throw;
  }
}

void Recording::follow(Simulation& simulation, bool has_new_mesh) {
  if (has_new_mesh) record_->on_new_mesh();
  record_->write("running");
  attach(simulation);
  for (const auto& writer : series_) {
    if (has_new_mesh) writer->on_new_mesh();
  }
}

void Recording::keep_checkpoint() {
  has_users_checkpoint_ = true;
  checkpoint_time_ = simulation_->state().time;
  write_record("running");
}

void Recording::note_exception(const std::string& status, const std::string& message) {
  if (!ending_) ending_.emplace(status, message);
  record_->write_alone(ending_->first, ending_->second);
}

void Recording::finish(const std::string& reason_to_stop) {
  const auto ending =
      reason_to_stop.empty() ? ending_ : std::pair{std::string("stopped"), reason_to_stop};
  if (is_consistent_)
    watch([&](const std::vector<Observer*>&) { checkpointer_->write_if_behind(); });
  ending_ = ending;
  write_record("done");
}

}  // namespace weft
