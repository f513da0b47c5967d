#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// A `[[hair]]` table, but for its name, its friction, and the obstacles that it names.
HairSpec read_hair(const Setting& table, const std::filesystem::path& folder);

}  // namespace weft
