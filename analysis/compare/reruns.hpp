#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "framework/model/scene.hpp"
#include "io/output/output_folder.hpp"

namespace weft {

/// Simulations of a run's scene from slightly perturbed starts, which show how much of a difference
/// is chaos. Every function is collective.
class Reruns {
 public:
  /// Reads the scene from the run's checkpoint, and reserves a subfolder of `output` for each
  /// rerun.
  Reruns(const std::filesystem::path& run, int count, OutputFolder& output);

  /// Simulates them, once the output has begun, and gives their folders.
  std::vector<std::string> simulate() const;

 private:
  OutputFolder& output_;
  /// Rerun k, counted from 1, has a seed k past the run's own.
  std::vector<Scene> scenes_;
};

}  // namespace weft
