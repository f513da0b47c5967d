#pragma once

#include <vector>

#include "framework/geometry/place.hpp"

namespace weft {

struct CurveSample {
  Place place;
  /// The position of that place on the guide's mesh.
  Vec3 at;
  /// At rest: the distance that its neighbours should keep, and the width that it owns, or 0 if
  /// that is not known yet.
  double spacing = 0, width = 0;
  /// How far the fold has faded in here, from 0 to 1.
  double life = 0;
};

/// The line of a wrinkle, in material coordinates.
struct WrinkleCurve {
  std::int64_t id = 0;
  Place start;
  std::vector<CurveSample> samples = {};
  /// The samples that were traced in this frame. Those at either end of them are fading.
  std::size_t first_traced = 0, traced_count = 0;
  /// Whether each end is on a border of the cloth.
  std::array<bool, 2> reaches_border{};
};

}  // namespace weft
