#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/wrinkle/level_runs.hpp"

namespace weft {

struct ConvergenceJob {
  LevelRuns runs;
  int every = 1;
  double tolerance = 0.05, scale = 0;
};

/// The wrinkle statistics of a scene at one level of refinement.
struct ConvergenceLevel {
  static constexpr std::array names{"wavelength", "amplitude", "curvature"};

  int level = 0;
  std::int64_t triangles = 0;
  /// In the order of `names`: the means over the runs, and their standard deviations. A cloth with
  /// no wrinkles has a wavelength of 0.
  std::array<double, 3> means{}, deviations{};
  double seconds = 0;
  bool is_converged = false;
  /// The folder of the first run.
  std::filesystem::path run = {};

  bool has_wrinkles() const { return means[1] > 0; }
};

/// Says which statistics change between the last two levels by more than both their noise and the
/// tolerance. A change counts as at least a quarter of the one before it. There must be two levels
/// or more, each of which has had `runs` runs.
std::vector<std::string> unsettled(std::span<const ConvergenceLevel> levels, int runs,
                                   double tolerance);

/// Collective. Refines a scene until its wrinkles settle, and leaves the runs and convergence.csv
/// in the folder. It goes on from the runs that the folder keeps. It tells of each level, and
/// returns its verdict in a sentence.
std::string converge(const ConvergenceJob& job, OutputFolder& output,
                     const std::function<void(const ConvergenceLevel&)>& tell);

}  // namespace weft
