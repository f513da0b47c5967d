#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "framework/core/vec.hpp"

namespace weft {

inline double bend_product(double a, double b) { return a * b; }
inline double bend_product(const Vec3& a, const Vec3& b) { return dot(a, b); }

/// Dahl's friction in the bending of one element (Miguel et al. 2013), over one step. Its moment is
/// a stiffness K times a bend z, which goes towards a limit as dz = (limit - z) ds /
/// tau along a path s. This is the potential of that law for a straight path from the step's start.
/// Sizes of bends are measured as curvatures, through K, so the largest moment in a direction goes
/// with the root of K there.
template <class Bend>
struct BendFriction {
  std::conditional_t<std::is_same_v<Bend, Vec3>, Mat3, double> stiffness{};
  /// Where the step began, and z there.
  Bend start{}, held{};
  /// The element's area times the bending stiffness, so that b . K b / `scale` is a squared
  /// curvature.
  double scale = 0;

  /// The limit of z and tau, in 1/m.
  struct Law {
    double limit = 0, tau = 0;
  };
  struct Result {
    double energy;
    Bend held;
    /// The moment changes no faster than this times K.
    double gain;
  };

  Result at(const Law& law, const Bend& bend) const {
    const Bend change = bend - start, moment = stiffness * held;
    const double size = std::sqrt(std::max(0.0, bend_product(change, stiffness * change)) / scale),
                 u = size / law.tau;
    // These are exp(-u), its mean over the path, and the slope of that mean.
    const double left = std::exp(-u), mean = u > 1e-4 ? -std::expm1(-u) / u : 1 - u / 2 + u * u / 6,
                 slope = u > 1e-4 ? (left - mean) / u : u / 3 - 0.5;
    const double along = bend_product(moment, change),
                 held_size = std::sqrt(std::max(0.0, bend_product(moment, held)) / scale);
    const double forward = law.limit * mean + (size > 0 ? along / (scale * size) * slope : 0);
    return {scale * law.limit * size * (1 - mean) + along * mean,
            mean * held + forward / law.tau * change,
            (law.limit * mean + std::min(held_size, law.limit) * left) / law.tau};
  }
};

}  // namespace weft
