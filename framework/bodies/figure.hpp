#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/interfaces/skin.hpp"

namespace weft {

/// What moves an obstacle's vertices: a rig, or else frames of the mesh of a rig that has no
/// joints.
struct Animation {
  Rig rig;
  /// Vertices move in straight lines between frames, and stop at the last.
  std::vector<double> times = {};
  std::vector<std::vector<Vec3>> frames = {};
  /// Lines that tell the user how the files were read. A checkpoint does not keep them.
  std::vector<std::string> remarks = {};
};

/// An obstacle that changes its shape, before placement. Every rank has all of it.
class Figure {
 public:
  /// The skin is not needed for frames. May throw `InputError`.
  Figure(Animation animation, const Factory<Skin>& skin, double lead_in);
  Figure(const Figure&) = delete;
  Figure& operator=(const Figure&) = delete;

  const Animation& animation() const { return animation_; }
  /// In the bind pose, or the first frame.
  const Mesh& mesh() const { return mesh_; }
  Pose pose(double time) const { return pose_at(animation_.rig, time, lead_in_); }
  /// They are good until the next call.
  const std::vector<Vec3>& points(double time) const;
  /// As `Skin::inner_forces`.
  std::vector<Vec3> inner_forces(double time) const;

 private:
  Animation animation_;
  std::unique_ptr<Skin> skin_;
  double lead_in_;
  Mesh mesh_;
  /// A step asks for both its ends by turns, so the one before the last is kept as well.
  mutable double time_ = -1, earlier_time_ = -1;
  mutable std::vector<Vec3> points_, earlier_points_;
};

}  // namespace weft
