#pragma once

#include <span>

#include "framework/geometry/rig.hpp"

namespace weft {

/// Sets `Rig::start`, so that under linear skinning a lead-in begins with the vertices at these
/// points. It fits a turn to each joint, so limbs swing from there and do not shrink on the way.
/// What the turns do not explain, such as another build, fades out over the lead-in.
void start_from(Rig& rig, std::span<const Vec3> points);

}  // namespace weft
