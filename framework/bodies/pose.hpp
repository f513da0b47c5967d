#pragma once

#include <span>
#include <vector>

#include "framework/bodies/rig.hpp"

namespace weft {

/// A rig at one moment.
struct Pose {
  /// By joint, what takes its part of the bind pose to this one.
  std::vector<Transform> moves;
  /// The bind pose's vertices, with the morphs added.
  std::vector<Vec3> points;
  /// By muscle, or empty if all are slack.
  std::vector<double> tensions = {};
};

/// For `lead_in` seconds the rig eases from its bind pose into the clip, which then begins.
Pose pose_at(const Rig& rig, double time, double lead_in);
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
