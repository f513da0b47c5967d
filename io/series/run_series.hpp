#pragma once

#include "io/series/series.hpp"

namespace weft {

/// The frames of a run directory. Throws `InputError`.
std::unique_ptr<Series> open_run(const std::filesystem::path& folder);

}  // namespace weft
