#pragma once

#include "io/json.hpp"

namespace weft {

/// Describes every plugin, the fabrics and the world, as `weft list` does. The page makes its forms
/// from this.
Json catalogue();

}  // namespace weft
