#pragma once

#include "framework/contact/surface.hpp"
#include "framework/model/state.hpp"

namespace weft {

/// Tells the front of each surface from its back.
class SurfaceSides {
 public:
  explicit SurfaceSides(const Surface& surface);

  /// Collective. Unit normals at all of the surface's vertices. One is zero where the triangles
  /// around it are not all wound the same way, or where cloth is creased.
  VertexField normals(std::span<const Vec3> x) const;
  /// 1 if an object is a closed obstacle whose front is its outside, -1 if its back is, or else 0.
  double outside_of(int object) const { return outsides_[object]; }

 private:
  const Surface& surface_;
  std::vector<std::array<LocalIndex, 3>> triangles_;
  std::vector<LocalIndex> unoriented_;
  std::vector<double> outsides_;
};

}  // namespace weft
