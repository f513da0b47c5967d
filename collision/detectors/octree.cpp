#include <algorithm>

#include "collision/detectors/hulls.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

constexpr int deepest = 24;

/// Cubes are split in eight where they are crowded, and an element goes into every part that it
/// meets. The tree is walked as it is made, and never stored.
class Octree final : public Detector {
 public:
  struct Options {
    int leaf_size = 48;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("leaf_size", &Options::leaf_size, at_least(2),
               "A cube with more elements is split, unless it is about as small as they are.");
  }
  explicit Octree(Options options) : options_(options) {}

  void find(const ElementGroups& groups, const PairSink& sink) override {
    if (groups.own.boxes.empty()) return;
    Hulls hulls(groups, sink);
    levels_[0].clear();
    for (std::int32_t item = 0; item < hulls.size(); ++item) {
      if (hulls.is_within_extent(item)) levels_[0].push_back({item, 7});
    }
    descend(hulls, 0, hulls.extent().low, hulls.extent().size()[hulls.extent().longest_axis()]);
    hulls.finish();
  }

 private:
  void descend(Hulls& hulls, int depth, const Vec3& corner, double width) {
    ++node_visits;
    const std::vector<Hulls::Entry>& here = levels_[depth];
    if (here.size() < 2 || here.front().item >= hulls.own_count() ||
        std::ranges::none_of(here, [&](const Hulls::Entry& e) { return hulls.is_fresh(e.item); }))
      return;
    if (std::ssize(here) <= options_.leaf_size || width <= 2 * hulls.usual_size() ||
        depth == deepest)
      return hulls.test_cell(here);
    const Vec3 centre = corner + Vec3{width, width, width} / 2;
    // For each entry, the axes along which it reaches the lower half, and above those the upper.
    std::vector<std::uint8_t> halves(here.size());
    for (std::size_t k = 0; k < here.size(); ++k) {
      for (int axis = 0; axis < 3; ++axis)
        halves[k] |= ((hulls.low(here[k].item, axis) < centre[axis] ? 1 : 0) |
                      (hulls.high(here[k].item, axis) >= centre[axis] ? 8 : 0))
                     << axis;
    }
    for (unsigned upper = 0; upper < 8; ++upper) {
      const unsigned needed = upper << 3 | (~upper & 7);
      std::vector<Hulls::Entry>& part = levels_[depth + 1];
      part.clear();
      for (std::size_t k = 0; k < here.size(); ++k) {
        if ((halves[k] & needed) == needed)
          part.push_back({here[k].item, here[k].begins & ~(upper & halves[k])});
      }
      const auto from = [&](int axis) {
        return (upper >> axis & 1) != 0 ? centre[axis] : corner[axis];
      };
      descend(hulls, depth + 1, {from(0), from(1), from(2)}, width / 2);
    }
  }

  Options options_;
  /// What the present cube of each depth holds.
  std::array<std::vector<Hulls::Entry>, deepest + 1> levels_;
};

const Registration<Detector, Octree> entry{
    "octree", "Splits space in eight wherever it is crowded, anew for each search."};

}  // namespace
}  // namespace weft
