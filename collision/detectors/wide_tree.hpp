#pragma once

#include <array>
#include <vector>

#include "collision/detectors/pair_batch.hpp"

namespace weft {

/// A complete tree with eight children a node, all tested at once. Its shape is implicit: box i of
/// one level is around boxes 8i to 8i + 7 of the level below.
class WideTree {
 public:
  /// The leaf boxes from `first` up to `last`.
  struct Places {
    std::int32_t first, last;
  };

  WideTree() = default;
  /// Makes a tree that always has the element `order[k]` in leaf box k, or none if that is -1.
  explicit WideTree(std::vector<std::int32_t> order)
      : order_(std::move(order)), is_order_given_(true) {}

  /// Refits the boxes if they changed, and now and then sorts the elements anew.
  void update(const ElementGroup& group);
  /// Adds each pair of overlapping boxes, one from each tree, or two different ones from one, if
  /// either is fresh.
  void overlaps(const WideTree& other, PairBatch& batch) const;
  /// Does the same for two runs of this tree's leaves, which are equal or else have none in common.
  void overlaps(Places a, Places b, PairBatch& batch) const;

 private:
  /// Eight boxes, as six bounds (low, then -high) at the start, and six at the end.
  struct Node {
    std::array<Float8, 12> bounds;

    void set(const std::array<SweptBox, 8>& boxes);
    SweptBox whole() const;
    /// Which of these boxes overlap one of another node's.
    unsigned meets(const Node& other, int lane) const;
  };

  /// For each node, a bit for each of its boxes that holds an element of some kind.
  using Marks = std::vector<std::vector<std::uint8_t>>;

  void sort(const ElementGroup& group);
  void refit_node(const ElementGroup& group, std::size_t level, std::size_t node);
  void refit(const ElementGroup& group);
  void refit_changed(const ElementGroup& group);
  /// Marks the boxes that hold an element whose flag is 1.
  void mark(std::span<const std::uint8_t> flags, Marks& marks) const;
  /// `limits` says which boxes of a node take part, on either side.
  template <class Limits>
  void descend(const WideTree& other, int level, std::int32_t node, int other_level,
               std::int32_t other_node, const Limits& limits, PairBatch& batch) const;

  /// The element in each leaf box, and the leaf box of each element.
  std::vector<std::int32_t> order_, places_;
  bool is_order_given_ = false;
  /// Leaves first. The last level has one node.
  std::vector<std::vector<Node>> levels_;
  /// For the elements that are fresh, and those that are not passive.
  Marks fresh_, lively_;
  std::uint64_t elements_revision_ = 0, boxes_revision_ = 0;
  int refits_ = 0;
};

}  // namespace weft
