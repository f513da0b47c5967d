#pragma once

#include <cmath>

namespace weft {

/// A scalar function and its first two derivatives.
struct Curve {
  double value = 0, slope = 0, curvature = 0;
};

/// -(g - range)^2 ln(g / range), for a gap g in (0, range] (Li et al. 2020).
inline Curve log_barrier(double gap, double range) {
  const double short_by = gap - range, log = std::log(gap / range), ratio = short_by / gap;
  return {-short_by * short_by * log, -short_by * (2 * log + ratio),
          -2 * log + ratio * (ratio - 4)};
}

}  // namespace weft
