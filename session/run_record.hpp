#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "framework/core/cpu_clock.hpp"
#include "framework/driver/simulation.hpp"

namespace weft {

class FrameChecks;

/// Keeps run.json: what is run, where it stands, and what it has cost since it was last started.
class RunRecord final : public Observer {
 public:
  /// Gives the simulated time of the run's checkpoint, if it has one.
  using CheckpointTime = std::function<std::optional<double>()>;

  /// Takes over the list of earlier starts, if the folder has a record.
  RunRecord(Simulation& simulation, CheckpointTime checkpoint_time, std::filesystem::path folder);
  ~RunRecord() override;
  RunRecord(const RunRecord&) = delete;
  RunRecord& operator=(const RunRecord&) = delete;

  /// Collective. `status` is "running", "stopped", "done" or "failed", and `message` says why a run
  /// stopped or failed.
  void write(const std::string& status, const std::string& message = "");
  /// Changes only the status, the message and the time. Any one rank may call it, as when it has
  /// met an exception that the others know nothing of. It never throws.
  void write_alone(const std::string& status, const std::string& message) const;
  /// Marks every run that this process is writing as failed, just before the process aborts.
  static void fail_all(const std::string& message);

  void on_new_mesh() override { has_new_mesh_ = true; }

  void on_step(const StepReport& report) override;
  void on_frame(const Frame& frame) override;
  /// Writes it every few seconds, after a checkpoint, and when a run goes on after a failure.
  void between_steps() override;

 private:
  Simulation& simulation_;
  CheckpointTime checkpoint_time_;
  std::filesystem::path folder_;
  /// The list of the run's earlier starts, as JSON.
  std::string earlier_starts_ = "[]";
  /// The record is of this same run, finished, and so has costs that must not be lost.
  bool is_final_ = false;
  bool has_new_mesh_ = false;
  CpuClock cpu_clock_;
  double earlier_cpu_seconds_ = 0;
  double first_time_, written_at_ = 0, deviation_ = 0;
  std::string written_status_;
  std::optional<double> written_checkpoint_;
  std::int64_t steps_ = 0, iterations_ = 0, solver_iterations_ = 0;
  std::unique_ptr<FrameChecks> checks_;
  std::string last_retry_, tightest_contact_;
};

/// Enters the time of a new checkpoint in the record of a run that has ended. Throws `Error`.
void record_checkpoint_time(const std::filesystem::path& folder, double time);

/// The name of this machine.
std::string host_name();

}  // namespace weft
