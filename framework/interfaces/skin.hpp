#pragma once

#include <functional>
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

  /// The pose at any time from 0 on.
  using Poses = std::function<Pose(double)>;
  /// For a skin with inertia. The result must not depend on earlier calls, which all have the same
  /// `poses`.
  virtual std::vector<Vec3> deform_at(double time, const Poses& poses) const {
    return deform(poses(time));
  }
  /// The force on each vertex from other parts of the body, in newtons; or always nothing.
  virtual std::vector<Vec3> inner_forces(double /*time*/, const Poses& /*poses*/) const {
    return {};
  }
};

}  // namespace weft
