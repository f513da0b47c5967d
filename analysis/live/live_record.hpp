#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/run/cloth_frames.hpp"
#include "io/run/line_frames.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_directory.hpp"
#include "io/run/run_record.hpp"
#include "io/run/step_table.hpp"

namespace weft {

/// The run directory of a simulation whose length is not known, and whose mesh may change. It has a
/// checkpoint only if the program saves one. Every function is collective unless it says otherwise.
class LiveRecord {
 public:
  /// Begins the output, and writes the present state as its first frame.
  LiveRecord(Simulation& simulation, std::unique_ptr<RunFolder> output);

  const std::filesystem::path& folder() const { return output_->path(); }

  std::vector<Observer*> observers() {
    return {&obstacles_, &hair_, &threads_, &cloth_, &table_, &*record_};
  }

  /// Goes on with another simulation, which has another mesh. The last one must still be there.
  void follow(Simulation& simulation);
  void note_checkpoint(double time);

  /// A step has been taken, so any earlier failure is overcome.
  void note_success() { ending_.reset(); }
  /// A step has failed or been interrupted on all ranks, and the state is back at its start.
  void note_failure(const Simulation& simulation, const CollectiveError& error);
  /// Not collective, since an exception may reach one rank alone. `status` is "failed" or
  /// "stopped".
  void note_exception(const std::string& status, const std::string& message);

  /// Writes the last record. It says "done", unless a failure has come after the last step.
  void finish();

 private:
  struct Ending {
    std::string status, message;
  };

  void make_record(Simulation& simulation);

  std::unique_ptr<RunFolder> output_;
  ObstacleFrames obstacles_;
  HairFrames hair_;
  ThreadFrames threads_;
  ClothFrames cloth_;
  StepTable table_;
  std::optional<RunRecord> record_;
  std::optional<double> checkpoint_time_;
  std::optional<Ending> ending_;
};

}  // namespace weft
