#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/hair/style.hpp"

namespace weft {

/// From a table, or from a TOML file, whose content then takes the place of its name.
Style read_style(const Setting& setting, const std::filesystem::path& folder);

}  // namespace weft
