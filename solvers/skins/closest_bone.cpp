

#include "framework/core/registry.hpp"
#include "framework/interfaces/skin.hpp"
#include "objects/bodies/rigs/bones.hpp"

namespace weft {
namespace {

class ClosestBone final : public Skin {
 public:
  Mesh bind(const Rig& rig) override {
    const std::vector<Bone> bones = bones_of(rig);
    for (const Vec3& point : rig.mesh.points)
      joints_.push_back(bones[closest_bone(bones, point)].joint);
    return rig.mesh;
  }

  std::vector<Vec3> deform(const Pose& pose) const override {
    std::vector<Vec3> points(pose.points.size());
    for (std::size_t v = 0; v < points.size(); ++v)
      points[v] = pose.moves[joints_[pose.vertex(v)]](pose.points[v]);
    return points;
  }

  bool is_pointwise() const override { return true; }

 private:
  std::vector<int> joints_;
};

const Registration<Skin, ClosestBone> entry{
    "closest-bone",
    "Moves each vertex with its nearest bone. It overlaps inside a bend, and stretches outside."};

}  // namespace
}  // namespace weft
