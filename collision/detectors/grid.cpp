#include <algorithm>

#include "collision/detectors/hulls.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

constexpr int bits_per_axis = 20;
// An element over more cells than this, such as a ball or a floor, is tested against all others.
constexpr double most_cells = 512;

/// Equal cubes, of which only those in use exist: they are runs in a sorted list.
class Cells {
 public:
  Cells(Hulls& hulls, double share) : hulls_(hulls) {
    const Vec3 size = hulls.extent().size();
    width_ = std::max({share * hulls.usual_size(),
                       std::ldexp(size[hulls.extent().longest_axis()], 1 - bits_per_axis), 1e-30});
    for (std::int32_t item = 0; item < hulls.size(); ++item) {
      if (hulls.is_within_extent(item)) enter(item);
    }
    std::ranges::stable_sort(entries_, {}, &Keyed::cell);
  }

  /// Gives the number of cells.
  std::int64_t test_pairs() const {
    std::int64_t count = 0;
    std::vector<Hulls::Entry> cell;
    for (std::size_t k = 0; k < entries_.size(); ++k) {
      cell.push_back(entries_[k].entry);
      if (k + 1 < entries_.size() && entries_[k + 1].cell == entries_[k].cell) continue;
      hulls_.test_cell(cell);
      cell.clear();
      ++count;
    }
    for (const std::int32_t item : large_) {
      for (std::int32_t other = 0;
           other < (item < hulls_.own_count() ? hulls_.size() : hulls_.own_count()); ++other) {
        if (other < item || !std::ranges::binary_search(large_, other)) hulls_.test(item, other);
      }
    }
    return count;
  }

 private:
  struct Keyed {
    std::uint64_t cell;
    Hulls::Entry entry;
  };

  std::uint64_t index(double x, int axis) const {
    const double cells =
        (std::min(x, hulls_.extent().high[axis]) - hulls_.extent().low[axis]) / width_;
    return cells > 0 ? static_cast<std::uint64_t>(cells) : 0;
  }

  void enter(std::int32_t item) {
    std::array<std::uint64_t, 3> from{}, to{};
    double count = 1;
    for (int axis = 0; axis < 3; ++axis) {
      from[axis] = index(hulls_.low(item, axis), axis);
      to[axis] = index(hulls_.high(item, axis), axis);
      count *= static_cast<double>(to[axis] - from[axis] + 1);
    }
    if (count > most_cells) return large_.push_back(item);
    for (std::uint64_t i = from[0]; i <= to[0]; ++i) {
      for (std::uint64_t j = from[1]; j <= to[1]; ++j) {
        for (std::uint64_t k = from[2]; k <= to[2]; ++k) {
          const unsigned begins =
              (i == from[0] ? 1 : 0) | (j == from[1] ? 2 : 0) | (k == from[2] ? 4 : 0);
          entries_.push_back({(i << bits_per_axis | j) << bits_per_axis | k, {item, begins}});
        }
      }
    }
  }

  Hulls& hulls_;
  double width_;
  std::vector<Keyed> entries_;
  std::vector<std::int32_t> large_;
};

class UniformGrid final : public Detector {
 public:
  struct Options {
    double cell = 1.5;
  };
  static void declare(Schema<Options>& schema) {
    schema.add("cell", &Options::cell, between(0.1, 100), "",
               "The width of a cell, over that of the mean box.");
  }
  explicit UniformGrid(Options options) : options_(options) {}

  void find(const ElementGroups& groups, const PairSink& sink) override {
    if (groups.own.boxes.empty()) return;
    Hulls hulls(groups, sink);
    node_visits += Cells(hulls, options_.cell).test_pairs();
    hulls.finish();
  }

 private:
  Options options_;
};

const Registration<Detector, UniformGrid> entry{
    "grid", "A sparse uniform grid, filled anew for each search."};

}  // namespace
}  // namespace weft
