#pragma once

#include <filesystem>

#include "framework/model/model.hpp"

namespace weft {

/// Writes what another simulator needs of a model that one rank has whole: job.json, cloth.obj,
/// obstacles.obj, pins.csv and an empty folder `frames`. If an obstacle moves, the folder
/// `obstacles` has a mesh for each frame. The program is to time `repeats` runs. Throws `RunError`.
void write_outside_job(const Model& model, const std::filesystem::path& folder, int repeats = 1);

/// Puts the frames that a program has left in that folder into a run directory, with the model's
/// obstacles. Throws `Error` if they are not one for each frame, or are not of the model's cloth.
void store_outside_frames(const Model& model, const std::filesystem::path& folder,
                          const std::filesystem::path& run);

/// Whether a scene only lets cloth fall on still obstacles, which any cloth simulator can do.
bool is_plain_drop(const Scene& scene);

}  // namespace weft
