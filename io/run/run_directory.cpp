#include "io/run/run_directory.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "framework/core/text.hpp"
#include "io/checkpoint/checkpoint.hpp"
#include "io/files.hpp"
#include "io/meshes/write_obj.hpp"
#include "io/run/cloth_frames.hpp"
#include "io/run/line_frames.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_record.hpp"
#include "io/run/scene_looks.hpp"
#include "io/run/step_table.hpp"
#include "io/run/weld_table.hpp"
#include "io/series/looks.hpp"
#include "io/series/vtkhdf_reader.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr const char* checkpoint_file = "checkpoint.h5";
/// The checkpoint is the first to go, so that a kill cannot leave it beside half a run.
constexpr std::array run_files{checkpoint_file,  "run.json",    "steps.csv",
                               "cloth.vtkhdf",   "cloth.xdmf",  "obstacles.vtkhdf",
                               "obstacles.xdmf", "hair.vtkhdf", "hair.xdmf",
                               "threads.vtkhdf", "threads.xdmf"};
/// What only some runs have. textures/ is left, since users keep their own pictures under that
/// name.
constexpr std::array extra_files{
    "recorded",        "maps",          "seaming",     "looks.json",
    "welds.csv",       "curves.vtkhdf", "curves.xdmf", "compression.vtkhdf",
    "compression.xdmf"};
constexpr const char* evidence_file = "intersections.obj";

void refuse_bad_start(Simulation& simulation, const fs::path& folder) {
  const std::optional<BadStart> bad = simulation.check_start();
  if (!bad) return;
  const Model& model = simulation.model();
  on_root(model.comm, [&] {
    make_folder(folder);
    write_obj(folder / evidence_file, bad->evidence);
    throw InputError(model.scene.file + ": " + bad->message + ". " +
                     (folder / evidence_file).string() + " shows where");
  });
}

void remove_files(const fs::path& folder, std::span<const char* const> names) {
  for (const char* name : names) {
    fs::remove(folder / name);
    fs::remove(Draft::path_for(folder / name));
  }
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
  RunRecord record(simulation, &checkpointer, folder);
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
    attempt([&] { record.write("failed", error.what()); });
    throw;
  }
  if (is_finished) return record.write("done");
  const std::string reason = checkpointer.reason_to_stop();
  record.write("stopped", reason);
  throw CollectiveError(ExitStatus::resumable,
                        fmt::format("stopped at {:.6g} s by {}; go on with: weft resume {}",
                                    simulation.state().time, reason, shell_word(folder)));
}

/// How many frames of a series lie at or before the checkpoint.
std::int64_t frames_to_keep(const fs::path& file, const Simulation& simulation) {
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

}  // namespace

void check_run_directory(const Comm& comm, const fs::path& folder, bool overwrite) {
  on_root(comm, [&] {
    if (folder.empty()) throw InputError("the output folder has no name; give one after -o");
    std::error_code error;
    fs::path nearest = absolute(folder);
    while (!exists(nearest, error) && nearest.has_relative_path()) nearest = nearest.parent_path();
    if (!is_directory(nearest, error) || access(nearest.c_str(), W_OK | X_OK) != 0)
      throw InputError(folder.string() + ": " + nearest.string() +
                       " is not a folder that can be written; choose another");
    if (!overwrite && std::ranges::any_of(run_files, [&](const char* name) {
          return exists(folder / name, error);
        }))
      throw InputError(folder.string() +
                       ": this holds a run already; go on with 'weft resume', choose another "
                       "folder, or add --overwrite");
  });
}

void protect_garments(const Comm& comm, Scene& scene, const fs::path& folder) {
  on_root(comm, [&] {
    for (const Setting& cloth : Setting(scene.resolved).tables("cloth")) {
      for (const std::optional<Setting>& run : {cloth.find("garment"), cloth.find("drape")}) {
        if (std::error_code error;
            run && equivalent(fs::path(scene.file).parent_path() / run->text(), folder, error))
          run->fail("the output would replace this run; choose another folder");
      }
    }
  });
}

std::unique_ptr<FolderLock> claim_run_directory(const Comm& comm, const fs::path& folder) {
  on_root(comm, [&] { make_folder(folder); });
  auto lock = std::make_unique<FolderLock>(comm, folder);
  on_root(comm, [&] {
    const bool held_a_run = exists(folder / "run.json");
    remove_files(folder, run_files);
    fs::remove(folder / evidence_file);
    for (const char* name : extra_files) {
      if (held_a_run) remove_all(folder / name);
    }
  });
  return lock;
}

void record_model(const Model& model, const fs::path& folder) {
  record_welds(model, folder);
  on_root(model.comm, [&] {
    if (SceneLooks given(model); given.is_given) write_looks(folder, std::move(given.looks));
  });
}

void record_run(Simulation& simulation, const fs::path& folder,
                std::span<Observer* const> more_observers, WallClock::time_point started) {
  refuse_bad_start(simulation, folder);
  const std::unique_ptr<FolderLock> lock = claim_run_directory(simulation.model().comm, folder);
  record_model(simulation.model(), folder);
  Checkpointer checkpointer(simulation, folder, started);
  checkpointer.write();
  carry_out(simulation, folder, 0, checkpointer, more_observers);
}

ResumedRun::ResumedRun(const Comm& comm, fs::path folder, const std::vector<std::string>& overrides)
    : folder_(std::move(folder)), lock_(comm, folder_), is_changed_(!overrides.empty()) {
  on_root(comm, [&] {
    std::error_code error;
    if (!is_regular_file(folder_ / checkpoint_file, error))
      throw InputError(
          (folder_ / checkpoint_file).string() +
          ": there is no such checkpoint; name a run directory, or begin with 'weft run'");
    if (access(folder_.c_str(), W_OK | X_OK) != 0)
      throw InputError(
          folder_.string() +
          ": this folder cannot be written; change its permissions, or copy it elsewhere");
  });
  simulation_ = read_checkpoint(comm, folder_ / checkpoint_file, overrides);
  on_root(comm, [&] {
    if (simulation_->steps_taken() == 0 || !exists(folder_ / "cloth.vtkhdf")) return;
    kept_frames_ = frames_to_keep(folder_ / "cloth.vtkhdf", *simulation_);
    if (!simulation_->model().scene.obstacles.empty())
      frames_to_keep(folder_ / "obstacles.vtkhdf", *simulation_);
    if (!simulation_->model().scene.hairs.empty())
      frames_to_keep(folder_ / "hair.vtkhdf", *simulation_);
    if (exists(folder_ / "threads.vtkhdf"))
      frames_to_keep(folder_ / "threads.vtkhdf", *simulation_);
  });
  kept_frames_ = comm.max(kept_frames_);
}

void ResumedRun::go_on(std::span<Observer* const> more_observers) {
  on_root(simulation_->model().comm, [&] {
    if (kept_frames_ == 0)
      remove_files(folder_, std::span(run_files).subspan(simulation_->steps_taken() == 0 ? 2 : 3));
  });
  Checkpointer checkpointer(*simulation_, folder_, started_);
  is_changed_ ? checkpointer.write() : checkpointer.adopt();
  carry_out(*simulation_, folder_, kept_frames_, checkpointer, more_observers);
}

}  // namespace weft
