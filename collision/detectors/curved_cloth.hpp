#pragma once

#include <functional>

#include "collision/detectors/contour.hpp"
#include "collision/detectors/normal_cone.hpp"

namespace weft {

/// Finds a cloth's overlapping triangles, but for those in a patch that is too flat to touch itself
/// (Volino and Magnenat-Thalmann 1994). Its triangles are a rank's own, and then the fringe.
class CurvedCloth {
 public:
  using Visit = std::function<void(std::int32_t, std::int32_t)>;

  /// A patch is flat if its normals fit a cone of this angle, in radians.
  CurvedCloth(const ElementGroups& groups, double widest_angle);

  /// Takes the triangles' boxes, with `margin` more between any two.
  void take_boxes(const ElementGroups& groups, double margin);
  /// Visits each pair once, in no order, and gives the number of nodes and pairs of nodes that it
  /// met. Unless it `needs_all`, it may leave out pairs with no triangle that has been fresh since
  /// the last traversal.
  std::int64_t traverse(const ClothShape& shape, bool needs_all, const Visit& visit);

  const PatchTree& tree() const { return tree_; }
  const SweptBox& box(std::int32_t triangle) const { return boxes_[triangle]; }

 private:
  /// What still holds of a node from earlier searches, since none of its triangles has been fresh.
  enum class Kept : std::uint8_t { nothing, normals, flatness };

  void refit();
  bool is_flat(const NormalCone& cone, std::span<const std::int32_t> contour);
  void search_within(std::int32_t node);
  void search_between(std::int32_t a, std::int32_t b, bool may_adjoin);
  void test_all_pairs(const PatchTree::Node& a, std::int32_t b);

  PatchTree tree_;
  /// The reach is that of the boxes, with their margin.
  double least_cosine_, reach_ = 0;
  /// By node.
  std::vector<SweptBox> boxes_;
  std::vector<NormalBox> normals_;
  std::vector<Kept> states_;
  std::vector<bool> is_wanted_;
  /// The triangle at each of the tree's places.
  std::vector<std::int32_t> placed_;
  ContourTest contour_test_;
  std::vector<std::int32_t> joined_;
  /// The shape that the present traversal works on.
  const ClothShape* shape_ = nullptr;
  const Visit* visit_ = nullptr;
  bool is_moving_ = false;
  std::int64_t visits_ = 0;
};

}  // namespace weft
