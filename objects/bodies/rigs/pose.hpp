#pragma once

#include <span>
#include <vector>

#include "framework/geometry/rig.hpp"
#include "objects/bodies/rigs/anatomy.hpp"

namespace weft {

/// Returns the pose at a time. The rig first eases from its bind pose, or its `start`, into the
/// clip over `lead_in`. The list becomes the pose's `vertices`.
Pose pose_at(const Rig& rig, double time, double lead_in, std::span<const VertexId> vertices = {});
Pose pose_in(const Rig& rig, const Stance& stance);
/// How a joint has turned against its parent, as in a `Stance`.
Quaternion turn_at(const Rig& rig, const Pose& pose, int joint);
/// Replaces the clip by one that goes straight from stance to stance.
void set_clip(Rig& rig, const std::vector<double>& times, std::span<const Stance> stances);

/// The blend of the joints' moves.
inline Transform blended_move(const Pose& pose, const Influences& influences) {
  Transform sum{{}, {}};
  for (const auto& [joint, weight] : influences) {
    sum.linear += weight * pose.moves[joint].linear;
    sum.shift += weight * pose.moves[joint].shift;
  }
  return sum;
}

}  // namespace weft
