

#include "framework/geometry/place.hpp"
#include "solvers/skins/weighted_skin.hpp"

namespace weft {
namespace {

class TwistJoints final : public WeightedSkin {
 public:
  struct Options : WeightOptions {
    int joints = 2;
  };
  static void declare(Schema<Options>& schema) {
    declare_weights(schema);
    schema.add("joints", &Options::joints, between(1, 100),
               "How many are put between each joint and its parent.");
  }
  explicit TwistJoints(const Options& options)
      : WeightedSkin(options), steps_(options.joints + 1) {}

  std::vector<Vec3> deform(const Pose& pose) const override {
    std::vector<Vec3> twists(pose.moves.size());
    for (int joint = 0; joint < std::ssize(twists); ++joint) twists[joint] = twist_of(pose, joint);
    std::vector<Vec3> points(pose.points.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
      const Influences& all = influences(pose.vertex(v));
      const Vec3& point = pose.points[v];
      for (const auto& [joint, weight] : all) points[v] += weight * pose.moves[joint](point);
      if (all.size() < 2) continue;
      const auto [parent, child] = std::minmax(
          all[0], all[1], [](const Influence& a, const Influence& b) { return a.joint < b.joint; });
      if (rig().parent_bone(child.joint) != parent.joint) continue;
      // The vertex lies between two of the joints in the chain from parent to child.
      const double place = steps_ * child.weight / (parent.weight + child.weight),
                   below = std::floor(place);
      const Vec3 twist = twists[child.joint], pivot = rig().joints[child.joint].bind.shift;
      const Vec3 turned = (1 + below - place) * turn_by(below / steps_ * twist)(point - pivot) +
                          (place - below) * turn_by((below + 1) / steps_ * twist)(point - pivot);
      points[v] += parent.weight * (pose.moves[parent.joint].linear * (pivot + turned - point)) +
                   child.weight *
                       (pose.moves[child.joint].linear * (pivot + turn_by(-twist)(turned) - point));
    }
    return points;
  }

 private:
  /// The rotation vector of a joint's turn about its parent's bone.
  Vec3 twist_of(const Pose& pose, int joint) const {
    const int parent = rig().parent_bone(joint);
    if (parent < 0) return {};
    const Vec3 axis =
        unit_or_zero(rig().joints[joint].bind.shift - rig().joints[parent].bind.shift);
    const Quaternion turn =
        decompose(pose.moves[parent]).rotation.conjugate() * decompose(pose.moves[joint]).rotation;
    return Quaternion{dot(turn.v, axis) * axis, turn.w}.unit().rotation_vector();
  }

  double steps_;
};

const Registration<Skin, TwistJoints> entry{
    "twist-joints", "Linear blending, with each twist spread over extra joints."};

}  // namespace
}  // namespace weft
