#include "io/run/run_directory.hpp"

#include <unistd.h>

#include "io/meshes/write_obj.hpp"
#include "io/run/cloth_frames.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_record.hpp"
#include "io/run/step_table.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::array run_files{"run.json",   "steps.csv",        "cloth.vtkhdf",
                               "cloth.xdmf", "obstacles.vtkhdf", "obstacles.xdmf"};
constexpr const char* evidence_file = "intersections.obj";

void make_folder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (error)
    throw InputError(folder.string() + ": cannot be made (" + error.message() +
                     "); choose another folder");
}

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

}  // namespace

void check_run_directory(const Comm& comm, const fs::path& folder, bool overwrite) {
  on_root(comm, [&] {
    if (folder.empty()) throw InputError("the output folder has no name; give one after -o");
    std::error_code error;
    fs::path nearest = absolute(folder);
    while (!exists(nearest, error) && nearest.has_relative_path()) nearest = nearest.parent_path();
    if (!is_directory(nearest, error) || access(nearest.c_str(), W_OK | X_OK) != 0) {
      throw InputError(folder.string() + ": " + nearest.string() +
                       " is not a folder that can be written; choose another");
    }
    if (!overwrite && std::ranges::any_of(run_files, [&](const char* name) {
          return exists(folder / name, error);
        })) {
      throw InputError(folder.string() +
                       ": this holds a run already; choose another folder, or add --overwrite");
    }
  });
}

void record_run(Simulation& simulation, const fs::path& folder,
                std::span<Observer* const> more_observers) {
  refuse_bad_start(simulation, folder);
  const Model& model = simulation.model();
  on_root(model.comm, [&] {
    make_folder(folder);
    for (const char* name : run_files) fs::remove(folder / name);
    fs::remove(folder / evidence_file);
  });
  write_run_record(folder, simulation, "running");
  try {
    // Obstacles go first, so that every frame of cloth on disk has its obstacles.
    ObstacleFrames obstacles(model, simulation.state(), folder);
    ClothFrames cloth(model.comm, folder);
    StepTable steps(model.comm, folder);
    std::vector<Observer*> observers{&obstacles, &cloth, &steps};
    observers.insert(observers.end(), more_observers.begin(), more_observers.end());
    simulation.run(observers);
  } catch (const CollectiveError& error) {
    write_run_record(folder, simulation, "failed", error.what());
    throw;
  }
  write_run_record(folder, simulation, "done");
}

}  // namespace weft
