#pragma once

#include "collision/detectors/contour.hpp"
#include "collision/detectors/normal_cone.hpp"
#include "collision/detectors/wide_tree.hpp"

namespace weft {

/// Finds a cloth's overlapping triangles, but for those in a patch that is too flat to touch itself
/// (Volino and Magnenat-Thalmann 1994). Its triangles are a rank's own, and then the fringe.
///
/// The tree of patches decides which parts must be searched against each other. A tree of boxes,
/// in which each patch is a run of leaves, then searches them.
class CurvedCloth {
 public:
  /// A patch is flat if its normals fit a cone of this angle, in radians, and none of its triangles
  /// is crushed.
  CurvedCloth(const ElementGroups& groups, double widest_angle);

  /// Takes the triangles' boxes, with `margin` more between any two. With a margin, every triangle
  /// counts as fresh.
  void take_boxes(const ElementGroups& groups, double margin);
  /// Adds each pair once, in no order, but may leave out one with no fresh triangle.
  void traverse(const ClothShape& shape, PairBatch& batch);

  const PatchTree& tree() const { return tree_; }
  const WideTree& box_tree() const { return box_tree_; }
  /// Gives a triangle's box with its margin. The last `take_boxes` must have had one.
  const SweptBox& box(std::int32_t triangle) const { return grown_.boxes[triangle]; }

 private:
  /// What still holds of a node from earlier searches, since none of its triangles has been fresh.
  enum class Kept : std::uint8_t { nothing, normals, flatness };

  void renew_normals();
  bool is_flat(const NormalCone& cone, std::span<const std::int32_t> contour);
  void search_within(std::int32_t node);
  void search_between(std::int32_t a, std::int32_t b);
  void search_boxes(const PatchTree::Node& a, const PatchTree::Node& b) const;

  PatchTree tree_;
  WideTree box_tree_;
  /// The boxes and the freshness of all the triangles, if there is a margin or a fringe.
  ElementGroup grown_;
  /// The reach is that of the boxes, with their margin.
  double least_cosine_, reach_ = 0;
  bool has_margin_ = false;
  /// A triangle is crushed if the squared length of its unnormalised normal is below its entry.
  std::vector<double> crushed_norms2_;
  /// By node.
  std::vector<NormalBox> normals_;
  std::vector<Kept> states_;
  std::vector<bool> is_wanted_;
  ContourTest contour_test_;
  std::vector<std::int32_t> joined_;
  /// What the present traversal works on.
  const ClothShape* shape_ = nullptr;
  PairBatch* batch_ = nullptr;
  bool is_moving_ = false;
};

}  // namespace weft
