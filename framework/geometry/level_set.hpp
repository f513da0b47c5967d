#pragma once

#include <functional>

#include "framework/geometry/box.hpp"
#include "framework/geometry/mesh.hpp"

namespace weft {

/// The surface where a smooth field is 0, facing where it is above that, by surface nets (Gibson
/// 1998). The field is above 0 within a cell of the box's faces.
Mesh level_set(const std::function<double(const Vec3&)>& field, const Box& box, double cell);

}  // namespace weft
