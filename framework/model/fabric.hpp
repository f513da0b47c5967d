#pragma once

#include <memory>
#include <string>
#include <vector>

#include "framework/algebra/log_barrier.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// Young's moduli along the threads, and the shear modulus between them, in pascals.
struct Moduli {
  double warp = 0, weft = 0, shear = 0;
};

/// The shear modulus that makes a fabric with equal warp and weft isotropic (Huber's estimate).
inline double usual_shear(double warp, double weft, double poisson) {
  return warp > 0 ? std::sqrt(warp * weft) / (2 + 2 * poisson * std::sqrt(weft / warp)) : 0;
}

/// A tension in N/m, as a piecewise linear function of a strain.
struct TensionCurve {
  /// (strain, tension), both rising from (0, 0). The last piece goes on for ever.
  std::vector<Vec2> points;

  /// Returns the energy per area, the tension and the stiffness. The first piece serves in
  /// compression too.
  Curve at(double strain) const;
  double strain_under(double tension) const;
  double steepest() const;
};

/// A measured law for the membrane, in which the warp, the weft and the shear are independent.
struct TensionCurves {
  TensionCurve warp, weft;
  /// Against the sine of the angle by which the threads have turned towards each other.
  TensionCurve shear;
};

/// What a cloth is made of, in SI units.
struct Fabric {
  /// The gravity with which bending lengths are defined, in m/s^2.
  static constexpr double standard_gravity = 9.81;

  double density = 0, thickness = 0;
  /// The weft's contraction over the warp's extension, under tension along the warp.
  double poisson = 0;
  /// The moduli in tension and in bending. They differ because real fabric bends more easily than a
  /// solid plate would.
  Moduli young, bending_young;
  /// The largest principal stretch, or 0 for no limit.
  double strain_limit = 0;
  /// Viscosity over stiffness, in seconds.
  double damping = 0;
  /// The curvature, in 1/m, past which bending leaves a crease, or 0 for never.
  double yield_curvature = 0;
  /// K in the law of contact, p = K ((reach / gap)^3 - 1), in pascals.
  double compression = 2000;
  /// The moment per length, in newtons, with which friction between the fibres resists bending
  /// along the warp, and along the weft. Both are 0, or neither is.
  double bending_friction = 0, bending_friction_weft = 0;
  /// The change of curvature, in 1/m, in which that moment gets 63% of the way to its limit.
  double friction_curvature = 10;
  /// If it is set, it takes the place of `young`, which then has the curves' steepest slopes.
  std::shared_ptr<const TensionCurves> tension = {};

  /// Returns the mass per area, in kg/m^2.
  double area_density() const { return density * thickness; }
  /// Force per length from the strains (warp, weft, engineering shear), in N/m.
  Mat3 membrane_law() const;
  /// Moment per length from the curvatures (warp, weft, twice the twist), in N m.
  Mat3 bending_law() const;
  /// Return E t / (1 - nu^2) and E t^3 / (12 (1 - nu^2)), along the warp if the fabric is
  /// anisotropic.
  double membrane_stiffness() const { return membrane_law()[0].x; }
  double bending_stiffness() const { return bending_law()[0].x; }
  /// Returns Peirce's bending length: the cube root of the bending stiffness over the weight per
  /// area.
  double bending_length() const {
    return std::cbrt(bending_stiffness() / (standard_gravity * area_density()));
  }
  /// Returns the moduli that `BendFriction` goes by. Its moment goes with their root.
  Moduli friction_moduli() const;
  /// The most that friction multiplies the bending stiffness by, just after a bend has reversed.
  double friction_gain() const;
  /// Says whether the fabric behaves alike in all directions of its plane.
  bool is_isotropic() const;
};

struct FabricPreset {
  std::string name, source;
  Fabric fabric;
};

const std::vector<FabricPreset>& fabric_presets();

}  // namespace weft
