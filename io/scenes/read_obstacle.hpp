#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// An `[[obstacle]]` table, with the name that it has by default, and but for its friction. A
/// figure yields only if the rest of the scene `lets_it_yield`.
ObstacleSpec read_obstacle(const Setting& table, const std::filesystem::path& folder,
                           bool lets_it_yield);

}  // namespace weft
