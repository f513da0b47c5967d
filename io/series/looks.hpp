#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "io/series/look.hpp"
#include "io/series/series.hpp"

namespace weft {

/// The files in which a run keeps its looks, by name, with their content: looks.json, and a copy of
/// each picture in textures/. Throws `InputError`.
std::map<std::string, std::string> look_files(std::vector<Look> looks);
/// Writes what `look_files` has returned into a run's folder. Throws `Error`.
void write_look_files(const std::filesystem::path& folder,
                      const std::map<std::string, std::string>& files);

/// Reads a run's looks, of which it may have none. Throws `InputError`.
std::vector<Look> read_looks(const std::filesystem::path& folder);

/// The triangles of a frame that are drawn alike.
struct Patch {
  /// The look, whose colour is always set.
  Look look;
  std::vector<std::int32_t> triangles;
};
std::vector<Patch> cloth_patches(const SeriesFrame& frame);
std::vector<Patch> obstacle_patches(const SeriesFrame& frame);

}  // namespace weft
