#pragma once

#include <algorithm>
#include <cmath>

#include "framework/algebra/log_barrier.hpp"

namespace weft {

/// A force of `strength` ((reach / gap)^3 - 1) at gaps below the reach, after van Wyk's (1946) law
/// for a mass of fibres. It is infinite at a gap of 0, so it is a barrier. Its stiffness would jump
/// at the reach, so the energy fades in smoothly over the first tenth of the compression.
struct CompressionLaw {
  static constexpr double rounded_share = 0.1;

  /// The scale of the force in newtons, and the gap at which it begins in metres.
  double strength = 0, reach = 0;

  /// The energy, as a function of a gap above 0.
  Curve at(double gap) const {
    if (gap >= reach) return {};
    const double inverse = 1 / gap, ratio = reach * inverse, depth = reach - gap,
                 cube = ratio * ratio * ratio;
    const Curve law{strength * depth * depth * inverse * (ratio / 2 + 1), -strength * (cube - 1),
                    3 * strength * cube * inverse};
    const double width = rounded_share * reach;
    if (depth >= width) return law;
    const double rate = 1 / width, left = 1 - depth * rate;
    const Curve fade{1 - left * left * left, -3 * left * left * rate, -6 * left * rate * rate};
    return {law.value * fade.value, law.slope * fade.value + law.value * fade.slope,
            law.curvature * fade.value + 2 * law.slope * fade.slope + law.value * fade.curvature};
  }

  /// Roughly the gap at which it bears a force. The compression is right to a fifth.
  double gap_under(double force) const {
    const double load = force / strength;
    const double in_rounding = std::sqrt(load * rounded_share / 13.5);
    return reach *
           (load < 0.05 ? 1 - in_rounding : 1 / std::cbrt(1 + load) - (0.0031 * 0.05) / load);
  }
};

}  // namespace weft
