#pragma once

#include "io/run/cloth_frames.hpp"
#include "io/run/folder_lock.hpp"
#include "io/run/line_frames.hpp"
#include "io/run/obstacle_frames.hpp"
#include "io/run/run_record.hpp"
#include "io/run/step_table.hpp"

namespace weft {

/// The run directory of a simulation whose length is not known, and whose mesh may change. It has
/// no checkpoint. Every function is collective.
class LiveRecord {
 public:
  /// Replaces any run that is in the folder.
  LiveRecord(Simulation& simulation, std::filesystem::path folder);

  std::vector<Observer*> observers() {
    return {&obstacles_, &hair_, &threads_, &cloth_, &table_, &*record_};
  }

  /// Goes on with another simulation. The last one must still be there.
  void follow(Simulation& simulation);

  /// "running" or "done".
  void set_status(const std::string& status) { record_->write(status); }

 private:
  std::filesystem::path folder_;
  std::unique_ptr<FolderLock> lock_;
  ObstacleFrames obstacles_;
  HairFrames hair_;
  ThreadFrames threads_;
  ClothFrames cloth_;
  StepTable table_;
  std::optional<RunRecord> record_;
};

}  // namespace weft
