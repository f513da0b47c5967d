#pragma once

#include <filesystem>
#include <vector>

#include "framework/model/look.hpp"
#include "io/series/series.hpp"

namespace weft {

/// Writes looks.json into a run, and copies the pictures to textures/ beside it. Throws
/// `InputError` and `RunError`.
void write_looks(const std::filesystem::path& folder, std::vector<Look> looks);

/// None, if the run has no such file. Throws `InputError`.
std::vector<Look> read_looks(const std::filesystem::path& folder);

/// The triangles of a frame that are drawn alike.
struct Patch {
  /// It has a colour.
  Look look;
  std::vector<std::int32_t> triangles;
};
std::vector<Patch> cloth_patches(const SeriesFrame& frame);
std::vector<Patch> obstacle_patches(const SeriesFrame& frame);

}  // namespace weft
