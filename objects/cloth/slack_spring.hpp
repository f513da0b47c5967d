#pragma once

#include <algorithm>
#include <utility>

#include "framework/geometry/place.hpp"

namespace weft {

/// A spring that acts beyond an allowed length.
struct SlackSpring {
  double allowed = 0, stiffness = 0;

  double value(const Vec3& span) const {
    const double excess = std::max(0.0, norm(span) - allowed);
    return stiffness / 2 * excess * excess;
  }

  /// Returns the first and the second derivatives by the span.
  std::pair<Vec3, Mat3> derivatives(const Vec3& span) const {
    if (norm(span) < allowed) return {};
    const Vec3 along = unit_or_zero(span);
    const double slack = allowed > 0 ? allowed / norm(span) : 0;
    return {stiffness * (1 - slack) * span,
            stiffness * (Mat3::identity(1 - slack) + slack * outer(along, along))};
  }
};

}  // namespace weft
