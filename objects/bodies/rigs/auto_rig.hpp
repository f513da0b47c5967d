#pragma once

#include "framework/geometry/rig.hpp"
#include "objects/bodies/rigs/humanoid.hpp"

namespace weft {

/// Rigs a bare mesh of a standing body with the main joints of a captured skeleton, under their own
/// names, and gives it weights. Vertices at the same place become one. Throws `InputError`.
Rig rig_for_skeleton(const Mesh& body, const JointTree& skeleton);

}  // namespace weft
