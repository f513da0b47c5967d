

#include "framework/core/registry.hpp"
#include "framework/geometry/place.hpp"
#include "framework/interfaces/skin.hpp"
#include "objects/bodies/rigs/bones.hpp"

namespace weft {
namespace {

// The least cosine between a bone and the normal of a joint's plane.
constexpr double least_cosine = 0.1;

/// Keeps each vertex at its distance from its bone, and at its share of the way between the planes
/// that bisect the joints at either end.
class Bisector final : public Skin {
 public:
  Mesh bind(const Rig& rig) override {
    bones_ = bones_of(rig);
    const auto is_at_or_below = [&](int joint, int top) {
      while (joint > top) joint = rig.joints[joint].parent;
      return top >= 0 && joint == top;
    };
    const auto leads_to = [&](const Bone& a, const Bone& b) {
      return norm(a.to - b.from) <= 1e-5 * norm(a.to - a.from) && is_at_or_below(b.joint, a.child);
    };
    for (const Vec3& point : rig.mesh.points) {
      const int own = closest_bone(bones_, point);
      Chain& chain = chains_.emplace_back(Chain{own, own, own});
      for (int other = 0; other < std::ssize(bones_); ++other) {
        if (leads_to(bones_[other], bones_[own])) chain.before = other;
        if (leads_to(bones_[own], bones_[other]) &&
            (chain.after == own ||
             bones_[other].distance(point) < bones_[chain.after].distance(point)))
          chain.after = other;
      }
    }
    return rig.mesh;
  }

  std::vector<Vec3> deform(const Pose& pose) const override {
    std::vector<Bone> posed = bones_;
    for (Bone& bone : posed)
      bone = {bone.joint, pose.moves[bone.joint](bone.from),
              pose.moves[std::max(bone.joint, bone.child)](bone.to)};
    std::vector<Vec3> points(pose.points.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
      const Chain& chain = chains_[pose.vertex(v)];
      const Bone &bound = bones_[chain.own], &now = posed[chain.own];
      const auto [from, to] = reach(bones_, chain, pose.points[v]);
      const double share = -from / (to - from);
      points[v] = pose.moves[bound.joint](pose.points[v]);
      // Where the planes nearly meet, a share says little.
      if (to - from < 0.1 * norm(bound.to - bound.from) || std::abs(share - 0.5) > 2) continue;
      const auto [start, end] = reach(posed, chain, points[v]);
      points[v] += (start + share * std::max(0.0, end - start)) * unit_or_zero(now.to - now.from);
    }
    return points;
  }

  bool is_pointwise() const override { return true; }

 private:
  /// A vertex's bone and its neighbours. At the end of a chain, the bone is its own neighbour.
  struct Chain {
    int before, own, after;
  };

  /// How far along the bone each of its planes is from a point.
  static std::array<double, 2> reach(const std::vector<Bone>& bones, const Chain& chain,
                                     const Vec3& point) {
    const Vec3 along = unit_or_zero(bones[chain.own].to - bones[chain.own].from);
    const auto to_plane = [&](const Vec3& joint, int neighbour) {
      const Vec3 normal =
          unit_or_zero(along + unit_or_zero(bones[neighbour].to - bones[neighbour].from));
      const double cosine = dot(along, normal);
      return dot(joint - point, along) +
             dot(joint - point, normal - cosine * along) / std::max(least_cosine, cosine);
    };
    return {to_plane(bones[chain.own].from, chain.before),
            to_plane(bones[chain.own].to, chain.after)};
  }

  std::vector<Bone> bones_;
  std::vector<Chain> chains_;
};

const Registration<Skin, Bisector> entry{"bisector",
                                         "Slides each vertex along its nearest bone, so that the "
                                         "skin meets at the plane that halves a bend."};

}  // namespace
}  // namespace weft
