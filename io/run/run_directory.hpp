#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "framework/driver/simulation.hpp"
#include "io/files.hpp"
#include "io/run/checkpointer.hpp"
#include "io/run/folder_lock.hpp"

namespace weft {

/// Collective. Refuses, as bad input, a folder that cannot be made or written, or that holds a run
/// unless `overwrite` is set. Changes nothing.
void check_run_directory(const Comm& comm, const std::filesystem::path& folder, bool overwrite);

/// Collective. Refuses, as bad input, a folder from which the scene takes a garment.
void protect_garments(const Comm& comm, Scene& scene, const std::filesystem::path& folder);

/// Collective. Makes a folder, and empties it of any earlier run. The lock keeps other runs out.
std::unique_ptr<FolderLock> claim_run_directory(const Comm& comm,
                                                const std::filesystem::path& folder);

/// Collective. Writes what goes with a model's frames, if it has any: its looks, and the map of its
/// welds.
void record_model(const Model& model, const std::filesystem::path& folder);

/// Collective. Runs a simulation into a folder, replacing the files of any earlier run. A bad start
/// is refused before those are touched, and leaves intersections.obj. A run that fails keeps its
/// frames and a checkpoint. So does one that a signal or its wall limit stops, which throws
/// `CollectiveError` with the status `resumable`.
void record_run(Simulation& simulation, const std::filesystem::path& folder,
                std::span<Observer* const> more_observers = {},
                WallClock::time_point started = WallClock::now());

/// A run directory, opened to go on from its checkpoint. Every function is collective.
class ResumedRun {
 public:
  /// Refuses, as bad input, a run that cannot go on. Changes nothing.
  ResumedRun(const Comm& comm, std::filesystem::path folder,
             const std::vector<std::string>& overrides);

  Simulation& simulation() { return *simulation_; }
  /// If the folder has no series, a new one begins after the checkpoint.
  bool has_lost_frames() const { return kept_frames_ == 0 && simulation_->steps_taken() > 0; }

  /// Takes the series and the table of steps back to the checkpoint, and goes on as `record_run`.
  void go_on(std::span<Observer* const> more_observers = {});

 private:
  WallClock::time_point started_ = WallClock::now();
  std::filesystem::path folder_;
  FolderLock lock_;
  std::unique_ptr<Simulation> simulation_;
  bool is_changed_;
  std::int64_t kept_frames_ = 0;
};

}  // namespace weft
