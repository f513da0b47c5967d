#pragma once

#include <vector>

#include "framework/model/look.hpp"

namespace weft {

/// The micro-relief of skin: furrows along the Delaunay edges of jittered points, in a square that
/// repeats.
class Furrows {
 public:
  explicit Furrows(const SkinLook& look);

  /// At a point of the plane. It is 0 or less, and all are in metres.
  double height(double u, double v) const;
  /// Of the map that it is read from.
  double texel() const { return texel_; }

 private:
  double texel_;
  std::vector<float> heights_;
};

}  // namespace weft
