#pragma once

#include <filesystem>
#include <optional>

#include "io/json.hpp"

namespace weft {

/// The most intersections and the largest stretch in any frame of a run. Throws `Error`.
Json audit_run(const std::filesystem::path& folder);

/// The costs of a run over all its starts, and the audit of its frames, as far as it got.
Json measure_run(const std::filesystem::path& folder);

/// The RMS distance between the same vertices of two runs, in metres, at the last time that both
/// have a frame for. Nothing if that is the start, or if their vertices differ.
std::optional<double> distance_between(const std::filesystem::path& run,
                                       const std::filesystem::path& reference);

}  // namespace weft
