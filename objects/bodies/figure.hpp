#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/interfaces/skin.hpp"
#include "framework/model/object.hpp"
#include "objects/bodies/rigs/pose.hpp"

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

/// A body that a rig and a skin move, or a sequence of meshes.
class Figure final : public DeformingMesh {
 public:
  /// The skin is not needed for frames. May throw `InputError`.
  Figure(Animation animation, const Factory<Skin>& skin, double lead_in);
  Figure(const Figure&) = delete;
  Figure& operator=(const Figure&) = delete;

  const Animation& animation() const { return animation_; }
  /// Returns the surface in the bind pose, or the first frame of a sequence.
  const Mesh& mesh() const override { return mesh_; }
  Pose pose(double time) const { return pose_at(animation_.rig, time, lead_in_); }
  const std::vector<Vec3>& points(double time) const override;
  const std::vector<Vec3>& some_points(double time,
                                       std::span<const VertexId> vertices) const override;
  std::vector<double> stored() const override;
  /// As `Skin::inner_forces`.
  std::vector<Vec3> inner_forces(double time) const;

 private:
  /// A step asks for both its ends by turns, so the answer before the last is kept as well.
  struct LastTwo {
    std::array<double, 2> times{-1, -1};
    std::array<std::vector<Vec3>, 2> points;

    const std::vector<Vec3>& at(double time, const std::function<std::vector<Vec3>()>& compute);
  };

  /// Returns a vertex of a sequence of meshes, as a function of its number.
  auto between_frames(double time) const;

  Animation animation_;
  std::unique_ptr<Skin> skin_;
  double lead_in_;
  Mesh mesh_;
  mutable LastTwo whole_, part_;
  /// The vertices that `part_` is for.
  mutable std::vector<VertexId> part_vertices_;
};

/// What a scene says of a figure.
struct FigureSpec final : DeformingSource {
  /// Reads the files. Every rank calls it, and it may throw `InputError`.
  std::function<Animation()> read;
  Factory<Skin> skin;
  double lead_in = 0;

  std::shared_ptr<const DeformingMesh> make() const override {
    return std::make_shared<Figure>(read(), skin, lead_in);
  }
  std::shared_ptr<const DeformingSource> restored(std::span<const double> stored) const override;
};

// Each of these returns null for an obstacle that is no figure.
inline const FigureSpec* figure_of(const ObstacleSpec& obstacle) {
  return dynamic_cast<const FigureSpec*>(obstacle.deforming());
}
inline const Figure* figure_of(const Object& object) {
  return dynamic_cast<const Figure*>(object.deforming.get());
}

}  // namespace weft
