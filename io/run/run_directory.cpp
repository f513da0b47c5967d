#include "io/run/run_directory.hpp"

#include <fmt/format.h>

#include "framework/core/text.hpp"
#include "framework/parallel/long_phase.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/output/earlier_output.hpp"
#include "io/output/run_files.hpp"
#include "io/run/cloth_frames.hpp"
#include "io/run/line_frames.hpp"
#include "io/run/model_files.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_record.hpp"
#include "io/run/step_table.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

void refuse_bad_start(Simulation& simulation, OutputFolder& output) {
  const std::optional<BadStart> bad = simulation.check_start();
  if (!bad) return;
  const Model& model = simulation.model();
  on_root(model.comm, [&] {
    const fs::path evidence = output.add_diagnosis("intersections.obj");
    write_obj(evidence, bad->evidence);
    throw InputError(model.scene.file + ": " + bad->message + ". " + evidence.string() +
                     " shows where");
  });
}

/// Tries something after a failure, whose own message matters more than that of a second one.
void attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const CollectiveError&) {
    return;
  }
}

bool run_with_output(Simulation& simulation, const fs::path& folder, std::int64_t kept_frames,
                     Checkpointer& checkpointer, std::vector<Observer*> observers) {
  const Model& model = simulation.model();
  const Schedule& schedule = simulation.schedule();
  const std::int64_t steps = simulation.steps_taken();
  const SeriesPlan plan{
      schedule.last_frame() - (steps > 0 ? steps / schedule.steps_per_frame() : -1),
      model.scene.output.single_precision};
  // Cloth goes last, so that every frame of it on disk has all the rest.
  ObstacleFrames obstacles(model, folder, plan, kept_frames);
  HairFrames hair(model.comm, folder, plan, kept_frames);
  ThreadFrames threads(model.comm, folder, plan, kept_frames);
  ClothFrames cloth(model.comm, folder, plan, kept_frames);
  StepTable table(model.comm, folder);
  observers.insert(observers.begin(), {&obstacles, &hair, &threads, &cloth, &table, &checkpointer});
  return simulation.run(observers, [&] { return checkpointer.should_stop(); });
}

/// The folder has a checkpoint of the present state.
void carry_out(Simulation& simulation, const fs::path& folder, std::int64_t kept_frames,
               Checkpointer& checkpointer, std::span<Observer* const> more_observers) {
  RunRecord record(simulation, [&] { return checkpointer.saved_time(); }, folder);
  record.write("running");
  bool is_finished = false;
  try {
    std::vector<Observer*> observers{&record};
    observers.insert(observers.end(), more_observers.begin(), more_observers.end());
    is_finished = run_with_output(simulation, folder, kept_frames, checkpointer, observers);
    checkpointer.write_if_behind();
  } catch (const CollectiveError& error) {
    // After a failed write, the series may lack a frame that the state is past.
    if (dynamic_cast<const StepFailure*>(&error) != nullptr)
      attempt([&] { checkpointer.write_if_behind(); });
    const bool is_stop = error.status() == ExitStatus::resumable;
    attempt([&] { record.write(is_stop ? "stopped" : "failed", error.what()); });
    throw;
  }
  if (is_finished) return record.write("done");
  const std::string reason = checkpointer.reason_to_stop();
  record.write("stopped", reason);
  throw Stopped(fmt::format("stopped at {:.6g} s by {}; go on with: weft resume {}",
                            simulation.state().time, reason, shell_word(folder)));
}

/// How many frames of a series lie at or before the checkpoint.
std::int64_t frames_before_checkpoint(const fs::path& file, const Simulation& simulation) {
  const Schedule& schedule = simulation.schedule();
  const std::int64_t steps = simulation.steps_taken();
  const double last = schedule.time(steps - steps % schedule.steps_per_frame()),
               slop = schedule.step() / 2;
  const std::string remedy = ", or remove cloth.vtkhdf to begin a new series after the checkpoint";
  std::int64_t kept = 0;
  bool reaches_checkpoint = false;
  try {
    const VtkhdfReader series(file);
    while (kept < series.frame_count() && series.time(kept) < last + slop) ++kept;
    reaches_checkpoint = kept == 0 ? series.frame_count() > 0 : series.time(kept - 1) > last - slop;
  } catch (const InputError& error) {
    throw InputError(error.what() + remedy);
  }
  if (!reaches_checkpoint)
    throw InputError(fmt::format(
        "{}: this lacks the frame at {:.6g} s, which the checkpoint is past; copy it again{}",
        file.string(), last, remedy));
  return kept;
}

/// The same for the whole run, whose series must all reach the checkpoint.
std::int64_t frames_to_keep(const Simulation& simulation, const fs::path& folder) {
  if (simulation.steps_taken() == 0 || !exists(folder / "cloth.vtkhdf")) return 0;
  if (has_new_mesh(folder))
    throw InputError(folder.string() +
                     ": the mesh was cut or sewn while these frames were recorded, so no more can "
                     "be added; copy checkpoint.h5 to a new folder, and resume that");
  const Scene& scene = simulation.model().scene;
  const std::int64_t kept = frames_before_checkpoint(folder / "cloth.vtkhdf", simulation);
  for (const auto& [name, is_needed] : {std::pair{"obstacles.vtkhdf", !scene.obstacles.empty()},
                                        {"hair.vtkhdf", !scene.hairs.empty()},
                                        {"threads.vtkhdf", exists(folder / "threads.vtkhdf")}}) {
    if (is_needed) frames_before_checkpoint(folder / name, simulation);
  }
  return kept;
}

}  // namespace

RunFolder::RunFolder(const Comm& comm, const fs::path& path, IfThere if_there)
    : OutputFolder(comm, path, run_kind, if_there) {
  reserve(run_file_names());
}

RunFolder RunFolder::inside(OutputFolder& outer, const std::string& name) {
  on_root(outer.comm(), [&] { outer.add_folder(name, run_kind); });
  return {outer.comm(), outer.path() / name, IfThere::replace};
}

void record_run(Simulation& simulation, RunFolder& output,
                std::span<Observer* const> more_observers, WallClock::time_point started) {
  const ModelFiles model_files(simulation.model());
  model_files.reserve_in(output);
  refuse_bad_start(simulation, output);

  output.begin();
  model_files.write(output.path());
  Checkpointer checkpointer(simulation, output.path(), started);
  checkpointer.write();
  carry_out(simulation, output.path(), 0, checkpointer, more_observers);
}

ResumedRun::ResumedRun(const Comm& comm, const fs::path& folder,
                       const std::vector<std::string>& overrides)
    : output_(comm, folder, run_kind, IfThere::keep), is_changed_(!overrides.empty()) {
  on_root(comm, [&] {
    if (std::error_code error; !is_regular_file(folder / checkpoint_file, error))
      throw InputError(
          (folder / checkpoint_file).string() +
          ": there is no such checkpoint; name a run directory, or begin with 'weft run'");
  });
  simulation_ = read_checkpoint(comm, folder / checkpoint_file, overrides);
  on_root(comm, [&] { kept_frames_ = frames_to_keep(*simulation_, folder); });
  kept_frames_ = comm.max(kept_frames_);
  output_.reserve(run_file_names());
}

void ResumedRun::go_on(std::span<Observer* const> more_observers) {
  const fs::path& folder = output_.path();
  output_.begin();
  on_root(output_.comm(), [&] {
    remove_drafts(folder, run_file_names());
    for (const std::string& name : run_file_names()) {
      const bool is_series = name.ends_with(".vtkhdf") || name.ends_with(".xdmf");
      if (is_series ? kept_frames_ == 0 : name == steps_file && simulation_->steps_taken() == 0)
        fs::remove(folder / name);
    }
  });
  Checkpointer checkpointer(*simulation_, folder, started_);
  is_changed_ ? checkpointer.write() : checkpointer.adopt();
  carry_out(*simulation_, folder, kept_frames_, checkpointer, more_observers);
}

}  // namespace weft
