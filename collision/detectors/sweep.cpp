#include <algorithm>

#include "collision/detectors/hulls.hpp"
#include "framework/core/registry.hpp"

namespace weft {
namespace {

/// Along which the boxes are most spread out, for their size.
int best_axis(const Hulls& hulls) {
  std::array<double, 3> spread{};
  for (int axis = 0; axis < 3; ++axis) {
    double squares = 0, widths = 0, sum = 0;
    for (std::int32_t item = 0; item < hulls.own_count(); ++item) {
      const double x = hulls.low(item, axis) - hulls.extent().low[axis];
      sum += x;
      squares += x * x;
      widths += hulls.high(item, axis) - hulls.low(item, axis);
    }
    if (widths > 0) spread[axis] = (squares - sum * sum / hulls.own_count()) / (widths * widths);
  }
  return static_cast<int>(std::ranges::max_element(spread) - spread.begin());
}

class Sweep final : public Detector {
 public:
  void find(const ElementGroups& groups, const PairSink& sink) override {
    Hulls hulls(groups, sink);
    const int axis = best_axis(hulls);
    std::vector<std::pair<float, std::int32_t>> starts;
    for (std::int32_t item = 0; item < hulls.size(); ++item) {
      if (hulls.is_within_extent(item)) starts.emplace_back(hulls.low(item, axis), item);
    }
    std::ranges::sort(starts);
    for (auto first = starts.begin(); first != starts.end(); ++first) {
      const float end = hulls.high(first->second, axis);
      for (auto next = first + 1; next != starts.end() && next->first <= end; ++next)
        hulls.test(first->second, next->second);
    }
    hulls.finish();
  }
};

const Registration<Detector, Sweep> entry{
    "sweep", "Sorts the boxes along one axis, and tests those that overlap on it."};

}  // namespace
}  // namespace weft
