#pragma once

#include <string>
#include <vector>

namespace weft {

/// What a cloth is made of, in SI units.
struct Fabric {
  double density = 0, thickness = 0, young = 0, poisson = 0;
  /// Real fabric bends more easily than a solid plate with its modulus in tension would.
  double bending_young = 0;

  /// kg/m^2.
  double area_density() const { return density * thickness; }
  /// E t / (1 - nu^2), in N/m.
  double membrane_stiffness() const { return young * thickness / (1 - poisson * poisson); }
  /// D = E t^3 / (12 (1 - nu^2)), in N m.
  double bending_stiffness() const {
    return bending_young * thickness * thickness * thickness / (12 * (1 - poisson * poisson));
  }
};

struct FabricPreset {
  std::string name, source;
  Fabric fabric;
};

const std::vector<FabricPreset>& fabric_presets();

}  // namespace weft
