#pragma once

#include "framework/geometry/strain.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// A triangle's rest frame with the warp as its first axis. The warp is `grain` radians from the
/// texture's u axis towards its v axis. Without a texture, x and y of the rest shape stand in, seen
/// along the normal; z takes the place of one that is too near the normal.
RestFrame warp_frame(const Triangle& triangle, double grain);

/// Returns how a triangle of cloth shrinks, or null if it does not.
const Shrink* shrink_of(const Model& model, const Triangle& triangle);
/// Returns the `warp_frame` of a triangle of cloth, as it has shrunk by a time.
RestFrame rest_frame(const Model& model, const Triangle& triangle, double time);
/// Returns the principal stretches of a triangle of cloth, against its rest shape at a time.
Vec2 stretches_of(const Model& model, const Triangle& triangle, double time,
                  const std::array<Vec3, 3>& corners);

}  // namespace weft
