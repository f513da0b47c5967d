#pragma once

#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/model/rest_hinge.hpp"

namespace weft {

/// A stand-in for the Hessian of bending: that of hinges laid flat, acting alike along x, y and z
/// (Bergou et al. 2006). It never changes, and a scalar does for each block. In the plane it is
/// lost beside the membrane's. It does resist the turning of a curved sheet, so it suits only one
/// that is limp.
class FlatBending {
 public:
  /// Whether inertia outweighs bending in one step, on all but the shortest waves.
  static bool suits(const Fabric& fabric, double step);

  FlatBending(const Model& model, int cloth, const Linearization& storage);

  /// Adds a spring on a hinge's angle. Its vertices must be in the pattern of scalars.
  void add(const RestHinge& hinge, double stiffness, const Linearization& storage);
  /// Adds all the springs to the Hessian, multiplied by `gain`.
  void add_to(Linearization& sum, double gain) const;

 private:
  /// The rows that hold the cloth, and a value for each of their slots.
  LocalIndex first_row_ = 0, end_row_ = 0;
  std::vector<double> blocks_, scalars_;
};

}  // namespace weft
