#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft {

/// What one run cost since it was last started.
struct RunCost {
  struct Phase {
    std::string name;
    /// The mean and the largest time over ranks, and the largest counts of any rank.
    double mean_seconds = 0, most_seconds = 0, messages = 0, bytes = 0, collectives = 0;
  };

  std::string name;
  double ranks = 0, vertices = 0, steps = 0, iterations = 0, solver_iterations = 0;
  /// Wall time, without set-up.
  double seconds = 0;
  /// Vertex steps a second, over the first run's; and the same for each rank.
  double speedup = 1, efficiency = 1;
  /// The busiest rank's work over the mean, its ghosts, its memory, and what it sends in each
  /// iteration of the linear solver.
  double imbalance = 1, ghosts = 0, memory_bytes = 0, solver_messages = 0, solver_bytes = 0;
  std::vector<Phase> phases;
};

/// Reads the costs of runs of any sizes, and sorts them by rank count. Throws `InputError`.
std::vector<RunCost> read_costs(const std::vector<std::string>& folders);

std::string scaling_text(const std::vector<RunCost>& runs);
/// A row for each run, and for each phase of each.
std::string runs_csv(const std::vector<RunCost>& runs);
std::string phases_csv(const std::vector<RunCost>& runs);

}  // namespace weft
