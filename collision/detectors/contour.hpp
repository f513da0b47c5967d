#pragma once

#include "collision/detectors/patch_tree.hpp"
#include "framework/core/lanes.hpp"

namespace weft {

/// The second half of the curvature criterion. A patch whose normals all lean towards one direction
/// can still lie over itself, as a spiral ramp does; its contour then crosses itself.
class ContourTest {
 public:
  /// Whether, seen along a unit axis, the contour has one anticlockwise loop, and none of its sides
  /// cross, or come within `reach` unless they are within three times that at rest. It is taken
  /// where the shape is after a share `time` of its move.
  bool is_simple(const PatchTree& tree, std::span<const std::int32_t> contour,
                 const ClothShape& shape, double time, const Vec3& axis, double reach);

 private:
  struct Side {
    std::array<LocalIndex, 2> ends;
    /// Its ends, projected into the plane z = 0.
    Vec3 from, to;
    /// The side listed before it that leaves the same vertex, or -1.
    std::int32_t older;
  };
  /// Eight bounding boxes in the plane, as their lowest x and y, and then minus their highest.
  struct Boxes {
    std::array<Float8, 4> bounds{Float8{} + HUGE_VALF, Float8{} + HUGE_VALF, Float8{} + HUGE_VALF,
                                 Float8{} + HUGE_VALF};

    /// Gives a bit for each of these boxes that overlaps the box in that lane of the others.
    unsigned meet(const Boxes& others, std::size_t lane) const;
  };

  int count_anticlockwise_loops();
  bool has_close_sides(std::span<const Vec3> rest, double reach);
  static bool are_close(const Side& a, const Side& b, std::span<const Vec3> rest, double reach);

  std::vector<Side> sides_;
  /// The boxes of the sides, and those around each eight of them.
  std::vector<Boxes> of_sides_, of_eights_;
  /// For each vertex, the last listed of the sides that leave it and have not been traced, or -1.
  std::vector<std::int32_t> newest_from_;
};

}  // namespace weft
