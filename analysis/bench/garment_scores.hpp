#pragma once

#include "analysis/bench/garments.hpp"
#include "io/tables.hpp"

namespace weft {

/// The wrinkle methods to score on the benchmark of garments. `subdivide` is always among them.
struct WrinkleEntries {
  /// weft's own methods, or those of plugins, by name.
  Words methods;
  /// Folders that have a series for each case, under its name.
  Words folders;
  /// Python classes, each as "FILE:CLASS".
  Words classes;
  /// Commands, each of which is given a coarse npz file and a folder for its frames.
  Words commands;
  /// Scores one test frame in this many.
  int every = 3;
};

/// Has each method add wrinkles to each case, and compares their test frames with the reference's.
/// Returns a table with a row for each case and method. Throws `Error`.
TextTable score_on_garments(std::span<const GarmentCase> cases, const WrinkleEntries& entries,
                            OutputFolder& output);

}  // namespace weft
