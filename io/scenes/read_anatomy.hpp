#pragma once

#include <functional>

#include "framework/bodies/rig.hpp"
#include "framework/core/setting.hpp"
#include "io/scenes/joint_name.hpp"

namespace weft {

/// What a scene says lies under a rig's skin. Joints are looked up once there is a rig.
class AnatomyRecipe {
 public:
  /// `axes` take the table's coordinates to weft's.
  AnatomyRecipe(const Setting& table, const Mat3& axes);

  /// Throws `InputError`.
  Anatomy of(const Rig& rig) const;

 private:
  /// Gives the number that stands for it until then.
  int note_joint(const Setting& name);
  void read_muscles(const Setting& table, const Mat3& axes);

  Anatomy anatomy_;
  std::vector<JointName> names_;
  /// Of the bones that begin at a joint.
  std::vector<std::pair<int, double>> bone_radii_;
};

}  // namespace weft
