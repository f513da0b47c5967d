#pragma once

#include <set>

#include "io/series/series.hpp"

namespace weft {

/// Opens an npz file. An array that it lacks may come from the rest mesh. Throws `InputError`.
std::unique_ptr<Series> open_npz(const std::filesystem::path& path, const SeriesOptions& options);

/// Returns the objects among an npz file's obstacles that yield. Throws `InputError`.
std::set<int> yielding_in_npz(const std::filesystem::path& path);

/// Where a mesh changes, this follows the names of a frame's own arrays.
std::string npz_suffix(std::int64_t frame);

}  // namespace weft
