#pragma once

#include "analysis/study/study.hpp"
#include "io/output/output_folder.hpp"

namespace weft {

/// The benchmark of wrinkles on garments. Each case is a garment in a fabric, and has a folder.
struct GarmentBench {
  /// In metres. Longer waves count as a garment's shape, and not as its wrinkles.
  static constexpr double wrinkle_scale = 0.16;

  Words garments{"shirt", "skirt", "trousers"}, fabrics{"cotton", "wool"};
  /// The motion, as a file for `obstacle.clip`, or empty for the mannequin's own walk.
  std::string clip;
  /// Changes to each scene, as "dotted.key=value".
  Words overrides;
  int most_levels = 3, ranks = 1;
  bool has_no_rerun = false;
  Words launcher{"mpirun", "-n"};
};

/// One case of a benchmark that has been made.
struct GarmentCase {
  std::string name;
  /// The coarse run, the finest dense run that tracks it, and a perturbed rerun of that, which may
  /// be empty.
  std::filesystem::path coarse, reference, rerun;
  /// How often the reference is refined, and whether it has converged.
  int level = 0;
  bool is_converged = false;
  /// Frames from this time on are for testing, and earlier ones for training.
  double test_time = 0;
};

/// Makes each case's runs, and its pairs for learning, in processes of their own. What an earlier
/// call has finished is not repeated. Throws `Error`.
void make_garment_bench(const GarmentBench& bench, OutputFolder& output);

/// Returns the finished cases in a folder, of which there is at least one. Throws `InputError`.
std::vector<GarmentCase> garment_cases(const std::filesystem::path& folder);

}  // namespace weft
