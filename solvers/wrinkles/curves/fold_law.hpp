#pragma once

#include "solvers/wrinkles/curves/stretch_field.hpp"

namespace weft {

/// What a place asks of wrinkles. They run along `direction`.
struct Demand : StretchField::Stretch {
  /// The share of its width that it has lost.
  double amount = 0;
  /// The amount divided by the threshold. The cloth wrinkles where this is above 1.
  double strength = 0;
  bool is_from_tension = false;

  /// The direction that is nearer to a unit `heading`; or that itself, if the stretches are alike.
  Planar along(const Planar& heading) const {
    if (larger - smaller < 1e-3) return heading;
    return dot(direction, heading) < 0 ? -direction : direction;
  }
};

/// The cross-section of a fold: a circle whose centre is sunk below the cloth.
struct FoldProfile {
  double radius = 0, depth = 0;
  /// How far the fold has faded in, from 0 to 1.
  double weight = 0;

  double height() const { return radius - depth; }
};

/// How far apart folds lie, and how large each is. These rules are weft's own.
struct FoldLaw {
  /// Lengths are in metres.
  double min_radius = 5e-3, threshold = 0.02, thickness = 5e-4, poisson = 0.3;
  bool has_tension = false;
  /// The height over which the feet of a fold are rounded.
  double blend = 0;

  Demand demand(const StretchField::Stretch& stretch) const;
  /// Returns the spacing of folds in the rest shape. For tension wrinkles it depends on the length
  /// of cloth that is pulled (Cerda and Mahadevan 2003).
  double spacing(const Demand& demand, double pulled_length) const;
  /// Returns the profile of a fold that takes up the compression of a rest `width`, faded in by
  /// `life`.
  FoldProfile profile(const Demand& demand, double width, double life) const;
};

}  // namespace weft
