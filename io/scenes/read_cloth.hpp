#pragma once

#include <filesystem>

#include "framework/model/scene.hpp"

namespace weft {

/// A `[[cloth]]` table, but for its name, its friction and what its pins follow, which depend on
/// the rest of the scene.
ClothSpec read_cloth(const Setting& table, const std::filesystem::path& folder);

}  // namespace weft
