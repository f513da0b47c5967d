#include <algorithm>
#include <vector>

#include "framework/core/registry.hpp"
#include "framework/interfaces/detector.hpp"

namespace weft {
namespace {

/// Puts a ball around each run of consecutive elements, and opens only the runs whose balls meet.
/// It sees one rank's elements: those of other ranks that matter are in `groups.foreign` already.
class Spheres final : public Detector {
 public:
  struct Options {
    int run = 16;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("run", &Options::run, at_least(1), "Elements to a ball.");
  }
  explicit Spheres(Options options) : options_(options) {}

  void find(const ElementGroups& groups, const PairSink& sink) override {
    const std::vector<Ball> own = balls_of(groups.own);
    for (const ElementGroup* other : {&groups.own, &groups.obstacles, &groups.foreign}) {
      std::vector<ElementPair> pairs;
      for (const Ball& theirs : balls_of(*other)) {
        for (const Ball& mine : own) {
          if (norm(mine.centre - theirs.centre) <= mine.radius + theirs.radius)
            open(groups.own, mine, *other, theirs, pairs);
        }
        sink(*other, pairs);
        pairs.clear();
      }
    }
  }

 private:
  struct Ball {
    Vec3 centre;
    double radius;
    int first, end;
  };

  std::vector<Ball> balls_of(const ElementGroup& group) const {
    std::vector<Ball> balls;
    const auto count = static_cast<int>(group.boxes.size());
    for (int first = 0; first < count; first += options_.run) {
      const int end = std::min(count, first + options_.run);
      Box box;
      for (int e = first; e < end; ++e) box.add(group.boxes[e].hull());
      balls.push_back({box.centre(), 0.5001 * norm(box.size()), first, end});
    }
    return balls;
  }

  static void open(const ElementGroup& own, const Ball& mine, const ElementGroup& other,
                   const Ball& theirs, std::vector<ElementPair>& pairs) {
    for (int a = mine.first; a < mine.end; ++a) {
      for (int b = theirs.first; b < theirs.end; ++b) {
        if ((&other != &own || a < b) && overlap(own.boxes[a], other.boxes[b]))
          pairs.push_back({a, b});
      }
    }
  }

  Options options_;
};

const Registration<Detector, Spheres> entry{"spheres", "One level of bounding balls. An example."};

}  // namespace
}  // namespace weft
