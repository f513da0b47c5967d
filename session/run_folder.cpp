#include "session/run_folder.hpp"

#include <fmt/format.h>

#include "io/meshes/write_obj.hpp"
#include "io/output/earlier_output.hpp"
#include "io/series/run_files.hpp"
#include "io/series/vtkhdf_reader.hpp"
#include "session/object_frames.hpp"
#include "session/run_record.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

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

std::int64_t frames_of_all_series(const Simulation& simulation, const fs::path& folder) {
  if (simulation.steps_taken() == 0 || !exists(folder / "cloth.vtkhdf")) return 0;
  const std::int64_t kept = frames_before_checkpoint(folder / "cloth.vtkhdf", simulation);
  for (const std::string& name : other_series(simulation.model()))
    frames_before_checkpoint(folder / name, simulation);
  if (exists(folder / "threads.vtkhdf"))
    frames_before_checkpoint(folder / "threads.vtkhdf", simulation);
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

std::int64_t frames_to_keep(const Simulation& simulation, const fs::path& folder) {
  std::int64_t kept = 0;
  on_root(simulation.model().comm, [&] { kept = frames_of_all_series(simulation, folder); });
  return simulation.model().comm.max(kept);
}

}  // namespace weft
