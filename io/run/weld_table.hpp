#pragma once

#include <filesystem>

#include "framework/model/model.hpp"

namespace weft {

/// Collective. Writes welds.csv, if any cloth was welded: for each vertex of its file, the number
/// that it has now.
void record_welds(const Model& model, const std::filesystem::path& folder);

}  // namespace weft
