#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/output/output_folder.hpp"
#include "session/recording.hpp"

namespace weft {

/// The runs of one scene at each level of refinement, with their perturbed reruns. Each has a
/// subfolder of one output. The functions are collective.
struct LevelRuns {
  std::string scene;
  std::vector<std::string> overrides;
  int most_levels = 4, reruns = 1;

  /// Returns a run in the folder that an earlier call made from other settings, if there is one.
  std::optional<std::filesystem::path> find_unlike(const Comm& comm,
                                                   const std::filesystem::path& folder) const;

  /// Checks the scene, and reserves the files of all the runs.
  void reserve_in(OutputFolder& output) const;

  /// Returns the folder of a finished run. Rerun 0 is the level's own run. One that is there
  /// already is kept, or goes on from its checkpoint. The scene's wall limit counts from `started`.
  std::filesystem::path finish(int level, int rerun, OutputFolder& output,
                               WallClock::time_point started) const;
};

}  // namespace weft
