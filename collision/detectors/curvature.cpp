#include <algorithm>
#include <optional>

#include "collision/detectors/pair_tracker.hpp"
#include "collision/detectors/wide_tree.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

/// Curvature culls within a rank's own cloth and the fringe around it. Against obstacles, and the
/// rest of the collision halo, only boxes do.
class Curvature final : public Detector {
 public:
  struct Options {
    double cone = 60, tracking = 1;
    bool count_misses = true;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("cone", &Options::cone, between(0, 89), "degrees",
               "A patch may be skipped if its normals are within this of one direction.");
    schema.add("tracking", &Options::tracking, between(0, 100), "",
               "How much further a traversal looks, over the reach of the boxes. Pairs are tracked "
               "until they could have closed by that; 0 for no tracking.");
    schema.add("count_misses", &Options::count_misses,
               "Whether bvh searches after it, to count the pairs that it left out. Under a "
               "response with a guarantee bvh always does.");
  }
  explicit Curvature(Options options) : options_(options) {}

  std::unique_ptr<Detector> backup() const override { return make_plugin<Detector>("bvh"); }
  bool counts_misses() const override { return options_.count_misses; }

  void find(const ElementGroups& groups, const PairSink& sink) override {
    const std::vector<std::int32_t> foreign_of = find_others(groups, sink);
    const ElementGroup& own = groups.own;
    const auto own_count = static_cast<std::int32_t>(own.boxes.size());
    PairBatch with_own(own, sink), with_fringe(groups.foreign, sink);
    search_cloth(groups, [&](std::int32_t a, std::int32_t b) {
      const bool is_own = b < own_count;
      const ElementGroup& other = is_own ? own : groups.foreign;
      if (!is_own) b = foreign_of[b - own_count];
      if (b >= 0 && (own.fresh[a] | other.fresh[b]) != 0 && overlap(own.boxes[a], other.boxes[b]))
        (is_own ? with_own : with_fringe).add(a, b);
    });
    with_own.flush();
    with_fringe.flush();
  }

 private:
  /// Visits pairs of an own triangle and a higher one.
  void search_cloth(const ElementGroups& groups, const CurvedCloth::Visit& visit) {
    if (!cloth_ || revision_ != groups.own.elements_revision) {
      cloth_.emplace(groups, options_.cone * std::numbers::pi / 180);
      revision_ = groups.own.elements_revision;
      tracker_ = {};
    }
    const double room = options_.tracking * groups.shape.reach;
    const std::optional<double> closing = tracker_.closing(groups.shape);
    // Tracks would be wasted on cloth that has outrun them since the last traversal.
    const bool tracks = room > 0 && closing.value_or(0) < room;
    cloth_->take_boxes(groups, tracks ? room : 0);
    if (tracks && tracker_.has_tracks()) return tracker_.follow(*cloth_, visit);
    std::vector<ElementPair> pairs;
    node_visits += cloth_->traverse(groups.shape, tracks, [&](std::int32_t a, std::int32_t b) {
      if (a > b) std::swap(a, b);
      if (a >= std::ssize(groups.own.boxes)) return;
      visit(a, b);
      if (tracks) pairs.push_back({a, b});
    });
    if (room > 0) tracker_.watch(groups.shape);
    if (tracks) tracker_.start(*cloth_, std::move(pairs));
  }

  /// Reports the pairs with what is not in the tree. Gives, for each triangle of the fringe, its
  /// place among the foreign ones, or -1.
  std::vector<std::int32_t> find_others(const ElementGroups& groups, const PairSink& sink) {
    const std::vector<TriangleId>& fringe = groups.shape.fringe.ids;
    std::vector<std::int32_t> foreign_of(fringe.size(), -1);
    std::vector<bool> is_fringe(groups.foreign.ids.size(), false);
    for (std::int32_t f = 0; f < std::ssize(is_fringe); ++f) {
      const auto found = std::ranges::lower_bound(fringe, groups.foreign.ids[f]);
      is_fringe[f] = found != fringe.end() && *found == groups.foreign.ids[f];
      if (is_fringe[f]) foreign_of[found - fringe.begin()] = f;
    }
    if (groups.obstacles.boxes.empty() && groups.foreign.boxes.empty()) return foreign_of;
    const PairSink unless_fringe = [&](const ElementGroup& other,
                                       std::span<const ElementPair> pairs) {
      std::vector<ElementPair> kept;
      std::ranges::copy_if(pairs, std::back_inserter(kept),
                           [&](const ElementPair& pair) { return !is_fringe[pair.other]; });
      sink(other, kept);
    };
    trees_[0].update(groups.own);
    for (const int k : {1, 2}) {
      const ElementGroup& other = k == 1 ? groups.obstacles : groups.foreign;
      trees_[k].update(other);
      PairBatch batch(other, k == 1 ? sink : unless_fringe);
      trees_[0].overlaps(trees_[k], batch);
      batch.flush();
      node_visits += batch.node_visits;
    }
    return foreign_of;
  }

  Options options_;
  std::optional<CurvedCloth> cloth_;
  std::uint64_t revision_ = 0;
  PairTracker tracker_;
  std::array<WideTree, 3> trees_;
};

const Registration<Detector, Curvature> entry{
    "curvature",
    "Skips patches that are too flat to touch themselves, and tracks pairs between searches."};

}  // namespace
}  // namespace weft
