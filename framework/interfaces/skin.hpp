#pragma once

#include <functional>
#include <vector>

#include "framework/geometry/rig.hpp"

namespace weft {

/// A plugin that moves a body's surface with its skeleton. Every rank has its own copy,
/// so it must not communicate, and must give the same result on each.
class Skin {
 public:
  static constexpr const char* kind = "skin";
  virtual ~Skin() = default;

  /// Prepares the skin, and returns its surface in the bind pose. That is the rig's own mesh,
  /// unless the method makes another. It is called once, before the rest, and the rig outlives the
  /// skin. It may throw `InputError` for a rig that it cannot use.
  virtual Mesh bind(const Rig& rig) = 0;
  /// Returns the vertices of that surface in a pose.
  virtual std::vector<Vec3> deform(const Pose& pose) const = 0;

  /// Whether `deform` takes a pose that has only some `Pose::vertices`, and returns just those.
  /// Each rank then skins only its own part of a body that yields.
  virtual bool is_pointwise() const { return false; }

  /// Gives the skeleton's pose at any time from 0 on.
  using Poses = std::function<Pose(double)>;
  /// Returns the vertices at a time. A skin with inertia overrides it, to look at earlier poses.
  /// Times come in any order, since steps are retried and runs resume, so the result must not
  /// depend on earlier calls. All calls have the same `poses`.
  virtual std::vector<Vec3> deform_at(double time, const Poses& poses) const {
    return deform(poses(time));
  }
  /// Returns the force on each vertex from other parts of the same body, in newtons, for the
  /// output. A skin that has no such forces returns an empty list at every time.
  virtual std::vector<Vec3> inner_forces(double /*time*/, const Poses& /*poses*/) const {
    return {};
  }
};

}  // namespace weft
