#pragma once

#include <vector>

#include "framework/core/schema.hpp"

namespace weft {

/// Describes the keys of `[world]`, for its reader, `weft list` and the studio's forms.
const std::vector<Parameter>& world_keys();

/// Likewise for a fabric. Their defaults depend on the preset, so none has a `fallback`. `allowed`
/// is empty for a number, and otherwise says what the key takes.
const std::vector<Parameter>& fabric_keys();

Words names_of(const std::vector<Parameter>& keys);

}  // namespace weft
