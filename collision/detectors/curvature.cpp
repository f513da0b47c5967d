#include <algorithm>
#include <optional>

#include "collision/detectors/pair_tracker.hpp"
#include "collision/detectors/wide_tree.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

/// Takes pairs whose first is a triangle of a `CurvedCloth`. It drops those that the sink does not
/// need, and numbers the rest as the groups do.
class Reporter {
 public:
  /// With `has_margin`, the pairs were found with boxes that are larger than the groups'.
  Reporter(const ElementGroups& groups, const PairSink& sink, bool has_margin)
      : groups_(groups),
        own_count_(static_cast<std::int32_t>(groups.own.boxes.size())),
        has_margin_(has_margin),
        with_own_(groups.own, sink),
        with_obstacles_(groups.obstacles, sink),
        with_foreign_(groups.foreign, sink),
        foreign_of_(groups.shape.fringe.ids.size(), -1),
        is_fringe_(groups.foreign.ids.size(), false) {
    const std::vector<TriangleId>& fringe = groups.shape.fringe.ids;
    for (std::int32_t f = 0; f < std::ssize(is_fringe_); ++f) {
      const auto found = std::ranges::lower_bound(fringe, groups.foreign.ids[f]);
      is_fringe_[f] = found != fringe.end() && *found == groups.foreign.ids[f];
      if (is_fringe_[f]) foreign_of_[found - fringe.begin()] = f;
    }
  }

  /// Takes two triangles of the cloth, with the lower first.
  void add_cloth(std::int32_t a, std::int32_t b) {
    if (b < own_count_) {
      if (!has_margin_ || is_asked(a, groups_.own, b)) with_own_.add(a, b);
    } else if (const std::int32_t f = foreign_of_[b - own_count_];
               f >= 0 && is_asked(a, groups_.foreign, f)) {
      with_foreign_.add(a, f);
    }
  }
  void add_obstacle(std::int32_t a, std::int32_t b) {
    if (a < own_count_ && (!has_margin_ || is_asked(a, groups_.obstacles, b)))
      with_obstacles_.add(a, b);
  }
  /// Leaves out the fringe, whose pairs come through `add_cloth`.
  void add_foreign(std::int32_t a, std::int32_t b) {
    if (a < own_count_ && !is_fringe_[b] && is_asked(a, groups_.foreign, b))
      with_foreign_.add(a, b);
  }
  void flush() {
    for (PairBatch* batch : {&with_own_, &with_obstacles_, &with_foreign_}) batch->flush();
  }

 private:
  bool is_asked(std::int32_t a, const ElementGroup& other, std::int32_t b) const {
    return (groups_.own.fresh[a] | other.fresh[b]) != 0 &&
           overlap(groups_.own.boxes[a], other.boxes[b]);
  }

  const ElementGroups& groups_;
  std::int32_t own_count_;
  bool has_margin_;
  PairBatch with_own_, with_obstacles_, with_foreign_;
  /// For each triangle of the fringe, its place among the foreign ones, or -1.
  std::vector<std::int32_t> foreign_of_;
  std::vector<bool> is_fringe_;
};

/// Curvature culls within a rank's own cloth and the fringe around it. Against obstacles, and the
/// rest of the collision halo, only boxes do.
class Curvature final : public Detector {
 public:
  struct Options {
    double cone = 60, tracking = 0;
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

    Reporter reporter(groups, sink, tracks);
    search_others(groups, reporter);
    if (tracks && tracker_.has_tracks()) {
      tracker_.follow(*cloth_, [&](std::int32_t a, std::int32_t b) { reporter.add_cloth(a, b); });
    } else {
      std::vector<ElementPair> pairs;
      each_pair(
          groups.own, [&](PairBatch& batch) { cloth_->traverse(groups.shape, batch); },
          [&](std::int32_t a, std::int32_t b) {
            const auto [low, high] = std::minmax(a, b);
            if (low >= std::ssize(groups.own.boxes)) return;
            reporter.add_cloth(low, high);
            if (tracks) pairs.push_back({low, high});
          });
      if (room > 0) tracker_.watch(groups.shape);
      if (tracks) tracker_.start(*cloth_, std::move(pairs));
    }
    reporter.flush();
  }

 private:
  /// Visits the pairs that `search` adds to a batch.
  template <class Search, class Visit>
  void each_pair(const ElementGroup& other, const Search& search, const Visit& visit) {
    const PairSink sink = [&](const ElementGroup&, std::span<const ElementPair> pairs) {
      for (const ElementPair& pair : pairs) visit(pair.own, pair.other);
    };
    PairBatch batch(other, sink);
    search(batch);
    batch.flush();
    node_visits += batch.node_visits;
  }

  void search_others(const ElementGroups& groups, Reporter& reporter) {
    obstacles_.update(groups.obstacles);
    each_pair(
        groups.obstacles, [&](PairBatch& batch) { cloth_->box_tree().overlaps(obstacles_, batch); },
        [&](std::int32_t a, std::int32_t b) { reporter.add_obstacle(a, b); });
    foreign_.update(groups.foreign);
    each_pair(
        groups.foreign, [&](PairBatch& batch) { cloth_->box_tree().overlaps(foreign_, batch); },
        [&](std::int32_t a, std::int32_t b) { reporter.add_foreign(a, b); });
  }

  Options options_;
  std::optional<CurvedCloth> cloth_;
  std::uint64_t revision_ = 0;
  PairTracker tracker_;
  WideTree obstacles_, foreign_;
};

const Registration<Detector, Curvature> entry{
    "curvature",
    "Skips patches that are too flat to touch themselves, and can track pairs between searches."};

}  // namespace
}  // namespace weft
