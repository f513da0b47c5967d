#pragma once

#include <vector>

#include "framework/algebra/linearization.hpp"
#include "framework/model/rest_hinge.hpp"

namespace weft {

/// A stand-in for the Hessian of bending: that of hinges laid flat, acting alike along x, y and z
/// (Bergou et al. 2006). It never changes, and a scalar does for each block. In the plane it is
/// lost beside the membrane's. It does resist the turning of a curved sheet, so it suits only one
/// that is limp.
///
/// If the Hessian `may_be_soft`, and bending outweighs inertia over only an edge or two, a hinge is
/// split into a spring on the tilt of each of its triangles. Those couple only vertices that the
/// membrane couples anyway, which halves the matrix. They are too stiff for long waves, but inertia
/// outweighs them there.
class FlatBending {
 public:
  /// Whether inertia outweighs bending in one step, on all but the shortest waves.
  static bool suits(const Fabric& fabric, double step);

  FlatBending(const Fabric& fabric, const HessianPattern& pattern);

  /// Adds the vertices that a hinge will couple to the pattern.
  void declare(const RestHinge& hinge, HessianPattern& pattern) const;
  /// Makes room for a cloth's springs, once all hinges have been declared.
  void locate(const Model& model, int cloth, const Linearization& storage);
  /// Adds one side of a triangle, with the `stiffness` that its angle has while the triangle's
  /// other two stay as they are.
  void add(const RestHinge& hinge, double stiffness, const Linearization& storage);
  /// Adds all the springs to the Hessian, multiplied by `gain`.
  void add_to(Linearization& sum, double gain) const;

 private:
  /// A spring on a weighted sum of some vertices' positions.
  template <std::size_t Size>
  void add_spring(const std::array<LocalIndex, Size>& vertices,
                  const std::array<double, Size>& weights, double stiffness,
                  const Linearization& storage);
  bool splits(const RestHinge& hinge) const;

  /// The length, in metres, over which bending outweighs inertia in one step.
  double stiff_length_;
  bool may_split_;
  /// The rows that hold the cloth, and a value for each of their slots.
  LocalIndex first_row_ = 0, end_row_ = 0;
  std::vector<double> blocks_, scalars_;
};

}  // namespace weft
