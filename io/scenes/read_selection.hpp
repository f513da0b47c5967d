#pragma once

#include "framework/core/setting.hpp"
#include "framework/model/scene.hpp"

namespace weft {

/// The keys that select vertices.
inline const Words region_keys{"box", "ball", "vertices"};

/// From a table that must have one of those keys.
Selection read_selection(const Setting& table);
/// Without any, it selects all.
Selection find_selection(const Setting& table);
/// The obstacle that it follows is left to be looked up.
PinSpec read_pin(const Setting& table);

}  // namespace weft
