#include "collision/detectors/wide_tree.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

class Bvh final : public Detector {
 public:
  void find(const ElementGroups& groups, const PairSink& sink) override {
    const std::array all{&groups.own, &groups.obstacles, &groups.foreign};
    for (std::size_t k = 0; k < all.size(); ++k) {
      trees_[k].update(*all[k]);
      PairBatch batch(*all[k], sink);
      trees_[0].overlaps(trees_[k], batch);
      batch.flush();
      node_visits += batch.node_visits;
    }
  }

 private:
  std::array<WideTree, 3> trees_;
};

const Registration<Detector, Bvh> entry{"bvh",
                                        "Trees of boxes, eight wide, refitted as the cloth moves."};

}  // namespace
}  // namespace weft
