#include "collision/detectors/pair_batch.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

class Brute final : public Detector {
 public:
  void find(const ElementGroups& groups, const PairSink& sink) override {
    const ElementGroup& own = groups.own;
    for (const ElementGroup* other : {&own, &groups.obstacles, &groups.foreign}) {
      PairBatch batch(*other, sink);
      for (std::int32_t a = 0; a < std::ssize(own.boxes); ++a) {
        for (std::int32_t b = other == &own ? a + 1 : 0; b < std::ssize(other->boxes); ++b) {
          if (overlap(own.boxes[a], other->boxes[b])) batch.add(a, b);
        }
      }
      batch.flush();
    }
  }
};

const Registration<Detector, Brute> entry{
    "brute", "Tests every pair of boxes. For checking other detectors on small meshes."};

}  // namespace
}  // namespace weft
