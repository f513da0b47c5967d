#pragma once

#include <filesystem>

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// The series is not opened before it is needed.
TrackSpec read_track(const Setting& table, const std::filesystem::path& folder,
                     const TimeSpec& time);

}  // namespace weft
