#pragma once

#include <filesystem>

#include "framework/model/guide.hpp"

namespace weft {

/// Gives a guide the fabric of each triangle and the pinned vertices, as the checkpoint of its run
/// has them. It does nothing for any other series. Each rank works alone.
void adopt_materials(const std::filesystem::path& series, Guide& guide);

}  // namespace weft
