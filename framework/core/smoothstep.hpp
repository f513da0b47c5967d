#pragma once

#include <algorithm>

namespace weft {

/// 3 z^2 - 2 z^3, with z held from 0 to 1.
inline double smoothstep(double z) {
  z = std::clamp(z, 0.0, 1.0);
  return z * z * (3 - 2 * z);
}

}  // namespace weft
