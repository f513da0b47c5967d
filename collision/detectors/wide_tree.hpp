#pragma once

#include <array>
#include <vector>

#include "collision/detectors/pair_batch.hpp"

namespace weft {

/// A complete tree with eight children a node, all tested at once. Its shape is implicit: box i of
/// one level is around boxes 8i to 8i + 7 of the level below.
class WideTree {
 public:
  /// Refits the boxes if they changed, and now and then sorts the elements anew.
  void update(const ElementGroup& group);
  /// Adds each pair of overlapping boxes, one from each tree, or two different ones from one, if
  /// either is fresh.
  void overlaps(const WideTree& other, PairBatch& batch) const;

 private:
  /// Eight boxes, as six bounds (low, then -high) at the start, and six at the end.
  struct Node {
    std::array<Float8, 12> bounds;

    void set(int lane, const SweptBox& box);
    SweptBox whole() const;
    /// Which of these boxes overlap one of another node's.
    unsigned meets(const Node& other, int lane) const;
  };

  void refit(const ElementGroup& group);
  void mark_fresh(const ElementGroup& group);
  void descend(const WideTree& other, int level, std::int32_t node, int other_level,
               std::int32_t other_node, PairBatch& batch) const;

  std::vector<std::int32_t> order_;
  /// Leaves first. The last level has one node.
  std::vector<std::vector<Node>> levels_;
  /// For each node, which of its boxes hold a fresh element.
  std::vector<std::vector<std::uint8_t>> fresh_;
  std::uint64_t elements_revision_ = 0, boxes_revision_ = 0;
  int refits_ = 0;
};

}  // namespace weft
