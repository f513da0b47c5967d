#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/bodies/rig.hpp"

namespace weft {

/// The motion of another skeleton, in any unit with z up. At rest none of its joints is turned.
struct Capture {
  struct Joint {
    std::string name;
    /// It comes earlier in the list, or is -1.
    int parent = -1;
    Vec3 offset;
  };
  std::vector<Joint> joints;
  double frame_time = 0;
  /// Each has the place of the first joint for its shift. There is at least one.
  std::vector<Stance> frames;
};

/// Makes it the rig's clip. Joints go by name, in any letter case and after any colon, unless
/// `names` gives the captured joint for one of the rig's. Arms and legs point as the captured ones
/// do, and the path is scaled by their length. Throws `InputError`.
void retarget(const Capture& capture, const std::map<std::string, std::string>& names, Rig& rig);

}  // namespace weft
