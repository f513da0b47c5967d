#pragma once

#include "studio/wire/message.hpp"

namespace weft {

/// Describes the pattern of one cloth of a scene as it lies flat: each panel's borders after darts
/// and cuts, how the seams run, and the triangles. `request` has the scene's `path`, the unsaved
/// `files` and the number of the `cloth`. If the seams or the mesh fail, the result has the borders
/// and a `problem`. Throws `InputError` if the pattern cannot be read.
Message flat_pattern(const Json& request);

}  // namespace weft
