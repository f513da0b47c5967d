#pragma once

#include <array>

#include "framework/geometry/box.hpp"

namespace weft {

inline Box box_around(const std::array<Vec3, 3>& x) {
  return {min(min(x[0], x[1]), x[2]), max(max(x[0], x[1]), x[2])};
}

}  // namespace weft
