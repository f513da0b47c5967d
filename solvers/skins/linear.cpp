

#include "solvers/skins/weighted_skin.hpp"

namespace weft {
namespace {

class Linear final : public WeightedSkin {
 public:
  using Options = WeightOptions;
  static void declare(Schema<Options>& schema) { declare_weights(schema); }
  explicit Linear(const Options& options) : WeightedSkin(options) {}

  std::vector<Vec3> deform(const Pose& pose) const override {
    std::vector<Vec3> points(pose.points.size());
    for (std::size_t v = 0; v < points.size(); ++v) {
      for (const auto& [joint, weight] : influences(pose.vertex(v)))
        points[v] += weight * pose.moves[joint](pose.points[v]);
    }
    return points;
  }
};

const Registration<Skin, Linear> entry{
    "linear", "Blends the joints' moves by weights, as glTF does. It collapses under a twist."};

}  // namespace
}  // namespace weft
