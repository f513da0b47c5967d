#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "framework/driver/simulation.hpp"
#include "io/run/checkpointer.hpp"

namespace weft {

/// Keeps run.json: what is run, where it stands, and what it has cost since it was last started.
class RunRecord final : public Observer {
 public:
  /// Takes over the list of earlier starts, if the folder has a record. A run without checkpoints
  /// has no checkpointer.
  RunRecord(Simulation& simulation, const Checkpointer* checkpointer,
            const std::filesystem::path& folder);

  /// Collective. `status` is "running", "stopped", "done" or "failed", and `message` says why a run
  /// stopped or failed.
  void write(const std::string& status, const std::string& message = "");

  void on_step(const StepReport& report) override;
  /// Writes it every few seconds.
  void between_steps() override;

 private:
  double saved_time() const { return checkpointer_ != nullptr ? checkpointer_->saved_time() : 0; }

  Simulation& simulation_;
  const Checkpointer* checkpointer_;
  std::filesystem::path path_;
  /// As JSON.
  std::string earlier_starts_ = "[]";
  /// The record is of this same run, finished, and so has costs that must not be lost.
  bool is_final_ = false;
  double first_time_, written_at_ = 0, written_checkpoint_ = 0, deviation_ = 0;
  std::int64_t steps_ = 0, iterations_ = 0, solver_iterations_ = 0;
  std::string last_retry_, tightest_contact_;
};

/// The name of this machine.
std::string host_name();

}  // namespace weft
