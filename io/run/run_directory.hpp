#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "framework/driver/simulation.hpp"
#include "io/output/output_folder.hpp"
#include "io/run/checkpointer.hpp"

namespace weft {

/// The output folder of one run. See `OutputFolder` for the steps that a command follows.
class RunFolder : public OutputFolder {
 public:
  /// Collective. Takes the lock, and reserves the names that every run uses.
  RunFolder(const Comm& comm, const std::filesystem::path& path, IfThere if_there);

  /// Collective. The folder of a run that is part of a larger output, which has begun.
  static RunFolder inside(OutputFolder& outer, const std::string& name);
};

/// Collective. Runs a simulation into a folder. A bad start is refused before any earlier run there
/// is touched, and leaves intersections.obj. A run that fails keeps its frames and a checkpoint. So
/// does one that a signal or its wall limit stops, which throws `Stopped`.
void record_run(Simulation& simulation, RunFolder& output,
                std::span<Observer* const> more_observers = {},
                WallClock::time_point started = WallClock::now());

/// A run directory, opened to go on from its checkpoint. Every function is collective.
class ResumedRun {
 public:
  /// Refuses, as bad input, a run that cannot go on. Changes nothing.
  ResumedRun(const Comm& comm, const std::filesystem::path& folder,
             const std::vector<std::string>& overrides);

  Simulation& simulation() { return *simulation_; }
  /// If the folder has no series, a new one begins after the checkpoint.
  bool has_lost_frames() const { return kept_frames_ == 0 && simulation_->steps_taken() > 0; }

  /// Takes the series and the table of steps back to the checkpoint, and goes on as `record_run`.
  void go_on(std::span<Observer* const> more_observers = {});

 private:
  WallClock::time_point started_ = WallClock::now();
  OutputFolder output_;
  std::unique_ptr<Simulation> simulation_;
  bool is_changed_;
  std::int64_t kept_frames_ = 0;
};

}  // namespace weft
