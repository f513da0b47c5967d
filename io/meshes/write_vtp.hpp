#pragma once

#include <filesystem>

#include "io/series/series.hpp"

namespace weft {

/// A frame's cloth as VTK's XML PolyData, with its time and fields. Throws `RunError`.
void write_vtp(const std::filesystem::path& path, const SeriesFrame& frame);

}  // namespace weft
