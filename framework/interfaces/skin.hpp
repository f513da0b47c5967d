#pragma once

#include <vector>

#include "framework/bodies/pose.hpp"

namespace weft {

/// Moves a body's surface with its skeleton.
class Skin {
 public:
  static constexpr const char* kind = "skin";
  virtual ~Skin() = default;

  /// Called once, and the rig outlives the skin. Gives the surface in the bind pose, which is the
  /// rig's own mesh unless the method makes another. May throw `InputError`.
  virtual Mesh bind(const Rig& rig) = 0;
  /// The vertices of that surface.
  virtual std::vector<Vec3> deform(const Pose& pose) const = 0;
};

}  // namespace weft
