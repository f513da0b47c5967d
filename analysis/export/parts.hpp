#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "io/series/write_npz.hpp"

namespace weft {

/// Returns a series that has a part of another in place of its cloth: the "obstacles", the "rest"
/// shape, or "all" of the cloth and the obstacles as one mesh with their looks.
std::unique_ptr<Series> part_of(std::unique_ptr<Series> whole, const std::string& part);

/// Returns the frames of a series whose times are at least `from` and less than `until`. There may
/// be none.
std::unique_ptr<Series> frames_between(std::unique_ptr<Series> whole, double from, double until);

/// Returns the poses of a run's first rigged body at the times of a series. They come from the
/// run's checkpoint, and are empty if `path` has none, or has no such body. Throws `Error`.
BodyPoses body_poses(const std::filesystem::path& path, const Series& series);

}  // namespace weft
