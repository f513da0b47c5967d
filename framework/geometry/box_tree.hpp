#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "framework/geometry/box.hpp"

namespace weft {

/// Orders points so that each aligned run of 2^k of them is a cell of a k-d tree.
std::vector<std::int32_t> spatial_order(std::span<const Vec3> points);

/// A bounding volume hierarchy over boxes that do not move, for analysis and set-up.
class BoxTree {
 public:
  explicit BoxTree(std::span<const Box> boxes);

  /// Calls `visit(index)` for each box within `reach` of `box`. `visit` may lower `reach`.
  template <class Visit>
  void near(const Box& box, const double& reach, Visit&& visit) const {
    if (reach == 0) return touching(box, visit);
    descend(1, gap_to(1, box), box, reach, visit);
  }

 private:
  [[gnu::always_inline, gnu::flatten]] double gap_to(std::size_t node, const Box& box) const {
    return squared_gap(nodes_[node], box);
  }

  /// Goes to the nearer child first, so that a search for the closest element narrows early.
  template <class Visit>
  void descend(std::size_t node, double gap2, const Box& box, const double& reach,
               Visit& visit) const {
    if (gap2 > reach * reach || std::isinf(gap2)) return;
    if (node >= first_leaf_) {
      visit(order_[node - first_leaf_]);
      return;
    }
    const std::array gaps{gap_to(2 * node, box), gap_to(2 * node + 1, box)};
    const std::size_t nearer = gaps[1] < gaps[0] ? 1 : 0;
    descend(2 * node + nearer, gaps[nearer], box, reach, visit);
    descend(2 * node + 1 - nearer, gaps[1 - nearer], box, reach, visit);
  }

  template <class Visit>
  void touching(const Box& box, Visit& visit) const {
    for (std::size_t node = 1; node != 0;) {
      if (touch(nodes_[node], box)) {
        if (node < first_leaf_) {
          node *= 2;
          continue;
        }
        visit(order_[node - first_leaf_]);
      }
      // Goes up while this is a second child, and then on to the sibling. The root has none.
      node >>= std::countr_one(node);
      if (node != 0) ++node;
    }
  }

  static bool touch(const Box& a, const Box& b) {
    return std::max({a.low.x - b.high.x, a.low.y - b.high.y, a.low.z - b.high.z, b.low.x - a.high.x,
                     b.low.y - a.high.y, b.low.z - a.high.z}) <= 0;
  }

  std::vector<std::int32_t> order_;
  std::size_t first_leaf_;
  /// Node k has the children 2k and 2k + 1.
  std::vector<Box> nodes_;
};

}  // namespace weft
