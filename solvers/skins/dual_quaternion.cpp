

#include "solvers/skins/weighted_skin.hpp"

namespace weft {
namespace {

/// Kavan, Collins, Zara and O'Sullivan 2007. A joint's scale is blended linearly, before the rest.
class DualQuaternion final : public WeightedSkin {
 public:
  using Options = WeightOptions;
  static void declare(Schema<Options>& schema) { declare_weights(schema); }
  explicit DualQuaternion(const Options& options) : WeightedSkin(options) {}

  std::vector<Vec3> deform(const Pose& pose) const override {
    struct Screw {
      Quaternion real, dual;
      Transform scale;
    };
    std::vector<Screw> screws;
    screws.reserve(pose.moves.size());
    for (std::size_t j = 0; j < pose.moves.size(); ++j) {
      const Transform& move = pose.moves[j];
      const Quaternion turn = decompose(move).rotation;
      const Vec3 pivot = rig().joints[j].bind.shift;
      const Mat3 scale = transpose(turn.matrix()) * move.linear;
      screws.push_back({turn,
                        0.5 * Quaternion{move(pivot) - turn(pivot), 0} * turn,
                        {scale, pivot - scale * pivot}});
    }
    std::vector<Vec3> points(pose.points.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
      Quaternion real{{}, 0}, dual{{}, 0};
      Vec3 scaled;
      const Influences& all = influences(pose.vertex(v));
      for (const auto& [joint, weight] : all) {
        const Screw& screw = screws[joint];
        const double share = std::copysign(weight, dot(screw.real, screws[all[0].joint].real));
        real = real + share * screw.real;
        dual = dual + share * screw.dual;
        scaled += weight * screw.scale(pose.points[v]);
      }
      points[v] = real.unit()(scaled) + 2 / dot(real, real) * (dual * real.conjugate()).v;
    }
    return points;
  }
};

const Registration<Skin, DualQuaternion> entry{
    "dual-quaternion",
    "Blends screw motions, and so keeps its girth in a twist. It bulges at a bend."};

}  // namespace
}  // namespace weft
