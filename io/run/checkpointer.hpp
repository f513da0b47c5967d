#pragma once

#include <chrono>
#include <filesystem>

#include "framework/driver/simulation.hpp"

namespace weft {

using WallClock = std::chrono::steady_clock;

/// Writes a run's checkpoints when they are due, and says when the run should stop.
class Checkpointer final : public Observer {
 public:
  /// The wall limit counts from `started`.
  Checkpointer(const Simulation& simulation, std::filesystem::path folder,
               WallClock::time_point started);

  /// Collective. First makes the series and the table of steps durable, so that no checkpoint is
  /// ever ahead of them.
  void write();
  /// Collective. Unless the last one has the present state.
  void write_if_behind();
  /// Takes the checkpoint that is in the folder to have the present state.
  void adopt() { saved_steps_ = simulation_.steps_taken(); }
  void between_steps() override;

  /// On this rank. To be asked often, since the longest wait between two questions sets the margin
  /// before the wall limit. That limit stops no run that has yet to finish a step.
  bool should_stop();
  /// Collective. Such as "SIGTERM".
  std::string reason_to_stop() const;

  /// The simulated time of the last checkpoint.
  double saved_time() const { return simulation_.schedule().time(saved_steps_); }

 private:
  double now() const { return std::chrono::duration<double>(WallClock::now() - started_).count(); }

  const Simulation& simulation_;
  std::filesystem::path folder_;
  WallClock::time_point started_;
  std::int64_t first_step_, saved_steps_ = 0;
  /// In wall seconds.
  double saved_at_, asked_at_, longest_wait_ = 0, longest_write_ = 0;
};

}  // namespace weft
