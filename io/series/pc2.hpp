#pragma once

#include "io/series/series.hpp"

namespace weft {

/// A point cache has no triangles: they come from `mesh_for_points`. Throws `InputError`.
std::unique_ptr<Series> open_pc2(const std::filesystem::path& path, const SeriesOptions& options);

/// In single precision, with one sample a frame. All frames must have one mesh. Throws `RunError`.
void write_pc2(const std::filesystem::path& path, const Series& series);

}  // namespace weft
