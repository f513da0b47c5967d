#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "io/output/output_folder.hpp"

namespace weft {

struct ConvergenceJob {
  std::string scene;
  std::vector<std::string> overrides;
  int most_levels = 4, reruns = 1, every = 1;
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
};

/// Says which statistics differ between two levels by more than both their noise and the tolerance.
/// Each level has had `runs` runs.
std::vector<std::string> unsettled(const ConvergenceLevel& coarser, const ConvergenceLevel& finer,
                                   int runs, double tolerance);

/// Collective. Refines a scene until its wrinkles settle, and leaves the runs and convergence.csv
/// in the folder. It tells of each level, and returns its verdict in a sentence.
std::string converge(const ConvergenceJob& job, OutputFolder& output,
                     const std::function<void(const ConvergenceLevel&)>& tell);

}  // namespace weft
