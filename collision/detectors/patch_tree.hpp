#pragma once

#include <span>
#include <vector>

#include "framework/contact/element.hpp"

namespace weft {

/// A binary tree over triangles, in which each node is a connected patch of them, and a leaf is a
/// small one. It follows from the rest shape alone, and so is built once.
class PatchTree {
 public:
  struct Node {
    /// Its two children, which are -1 in a leaf.
    std::array<std::int32_t, 2> children{-1, -1};
    /// It has the places from `first` up to `last`. A leaf's `count` triangles are in the first of
    /// its places, whose number is rounded up to suit a tree that is eight wide.
    std::int32_t first = 0, last = 0, count = 0;
    /// False for the nodes that join the connected parts, and for the one leaf that holds all the
    /// elements with no neighbour. These have no contour.
    bool is_patch = true;
    /// The sides around it. Side 3 t + k runs from corner k of triangle t to the next.
    std::vector<std::int32_t> contour = {};

    bool is_leaf() const { return children[0] < 0; }
    std::int32_t size() const { return last - first; }
  };

  PatchTree() = default;
  /// Without a rest shape, nothing is connected. `centres` serve to group the parts, and to order
  /// the triangles of a leaf.
  PatchTree(std::vector<Element> elements, std::span<const Vec3> rest,
            std::span<const Vec3> centres);

  const std::vector<Element>& elements() const { return elements_; }
  /// The leaves come first. Parents follow their children, and the root is last.
  const std::vector<Node>& nodes() const { return nodes_; }
  /// The triangle at each place, or -1.
  const std::vector<std::int32_t>& placed() const { return placed_; }
  std::int32_t leaf_of(std::int32_t triangle) const { return leaf_of_[triangle]; }
  std::array<LocalIndex, 2> ends(std::int32_t side) const {
    const auto& corners = elements_[side / 3].vertices;
    return {corners[side % 3], corners[(side + 1) % 3]};
  }
  /// The triangle that is wound alike on the other side, or -1.
  std::int32_t across(std::int32_t side) const { return across_[side]; }

  /// Whether two patches share a side.
  bool adjoin(const Node& a, const Node& b) const;
  /// Gives the contour of two patches together.
  void join_contours(const Node& a, const Node& b, std::vector<std::int32_t>& contour) const;

 private:
  void link_sides(std::size_t vertex_count);
  /// Gives the triangles, leaf by leaf.
  std::vector<std::int32_t> grow_leaves();
  void add_leaf(std::size_t count, std::vector<std::int32_t> contour, bool is_patch);
  std::vector<std::int32_t> grow_patches(std::span<const Vec3> rest);
  void join_parts(std::vector<std::int32_t> roots, std::span<const Vec3> centres);
  std::int32_t add_parent(std::int32_t a, std::int32_t b);
  void give_places(std::span<const std::int32_t> by_leaf, std::span<const Vec3> centres);
  bool leads_into(std::int32_t side, const Node& patch) const;

  std::vector<Element> elements_;
  std::vector<std::int32_t> across_, leaf_of_, placed_;
  /// For each side, the first place of the leaf across it, or -1.
  std::vector<std::int32_t> places_across_;
  std::vector<Node> nodes_;
};

}  // namespace weft
