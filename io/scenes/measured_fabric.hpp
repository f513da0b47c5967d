#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/fabric.hpp"

namespace weft {

/// Replaces a fabric's table `kawabata` or `fast`, if it has one, by the ordinary keys that those
/// values amount to. Keys that the fabric has already are kept.
void convert_test_values(const Setting& fabric);

/// Reads the key `tension`, which is a CSV file in `folder` or a table of curves. The setting
/// becomes a table that needs no file.
TensionCurves read_tension(const Setting& setting, const std::filesystem::path& folder);

}  // namespace weft
