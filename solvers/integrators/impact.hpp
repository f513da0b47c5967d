#pragma once

#include <span>

#include "framework/model/model.hpp"

namespace weft {

/// The velocities of the owned vertices at the ends of three steps in a row.
struct VelocityHistory {
  std::span<const Vec3> first, second, third;
  /// The last step's length over that of the one before it.
  double step_ratio;
};

/// Collective. Whether the last step had an impact, and so should be of first order.
///
/// BDF2 carries each acceleration on into the next step, so cloth that contact has just stopped
/// would leave again at up to half its speed. That false energy goes with the square of the jump in
/// acceleration, at the vertices that contact presses. What implicit Euler loses in a step goes
/// with the square of the acceleration itself, at all vertices. There is an impact if, in any one
/// object, the first is more than a small share of the second. The whole scene must then change its
/// scheme, or momentum would not be kept.
///
/// The two lists are above 0 at each owned vertex that contact pressed, before and after the step.
/// Jumps in velocity below `noise`, in m/s, are left out.
bool has_impact(const Model& model, const VelocityHistory& velocities,
                std::span<const double> pressed_before, std::span<const double> pressed,
                double noise);

}  // namespace weft
