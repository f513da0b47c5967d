#pragma once

#include <filesystem>

#include "analysis/split_seams.hpp"
#include "analysis/wrinkle/wrinkle_settings.hpp"

namespace weft {

/// Gives a guide the fabric of each triangle and the vertices that are held. Unless the settings
/// say otherwise, they are those of the series, if that is a simulated run. Each rank works alone.
/// Throws `InputError` if the run has fabrics or pins that can no longer be read.
void describe_cloth(const std::filesystem::path& series, const WrinkleSettings& settings,
                    const SplitSeams& seams, Guide& guide);

}  // namespace weft
