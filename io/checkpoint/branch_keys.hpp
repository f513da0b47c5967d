#pragma once

#include "framework/core/value.hpp"

namespace weft {

/// Removes from a resolved scene what has only followed from other keys: each object's friction if
/// it is the scene's, and the values of each fabric that are its defaults. A change of those other
/// keys then has the effect that it would have had at the start.
void forget_defaults(Value& scene);

/// Removes the keys of a resolved scene's objects that a branch may change.
void drop_branch_keys(Value& scene);

}  // namespace weft
