#pragma once

#include "solvers/materials/membrane_element.hpp"

namespace weft {

/// The energy of a membrane that wrinkles in place of bearing compression (Pipkin 1986). It is
/// slack, or pulled one way and free to shorten across, or taut both ways. `stiffness` is Young's
/// modulus times the thickness and the area.
inline StretchResponse relaxed_stretch(const Vec2Lanes& stretch, Lanes stiffness, double poisson) {
  const Lanes mu = stiffness / (2 + 2 * poisson), a = stretch.x - 1, b = stretch.y - 1;
  const StretchResponse taut = corotated(stretch, mu, 2 * poisson / (1 - poisson) * mu);
  const auto pick = [&](Lanes one_way, Lanes both_ways) {
    return choose(a > 0, choose(b > -poisson * a, both_ways, one_way), 0);
  };
  return {pick(stiffness * a * a / 2, taut.value),
          {pick(stiffness * a, taut.slope.x), pick(0, taut.slope.y)},
          pick(stiffness, taut.curvature11),
          pick(0, taut.curvature12),
          pick(0, taut.curvature22),
          pick(stiffness * a / (a - b), taut.shear)};
}

inline StretchResponse operator+(const StretchResponse& a, const StretchResponse& b) {
  return {a.value + b.value,
          {a.slope.x + b.slope.x, a.slope.y + b.slope.y},
          a.curvature11 + b.curvature11,
          a.curvature12 + b.curvature12,
          a.curvature22 + b.curvature22,
          a.shear + b.shear};
}

}  // namespace weft
