#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// The keys that an `[[obstacle]]` may have besides the usual ones, if it is a "rig" or a
/// "sequence".
Words figure_keys(const std::string& kind);

/// Such an obstacle's shape. No file is opened yet.
FigureSpec read_figure(const Setting& table, const std::string& kind,
                       const std::filesystem::path& folder);

}  // namespace weft
