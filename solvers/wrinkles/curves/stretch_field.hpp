#pragma once

#include "solvers/wrinkles/charts.hpp"

namespace weft {

/// The stretch tensor of the guide as a continuous field. Its logarithm is averaged at the vertices
/// and interpolated between them (Pennec, Fillard and Ayache 2006), and its axes never are.
class StretchField {
 public:
  struct Stretch {
    double larger = 1, smaller = 1;
    /// The direction of the larger stretch, of unit length and either sign.
    Planar direction = 1;
  };

  explicit StretchField(const Charts& charts);

  void update(std::span<const Vec3> x);
  Stretch at(const Place& place) const;
  /// The most by which the last update has changed the logarithmic strain along any direction.
  double change_at(const Place& place) const;

 private:
  /// A symmetric tensor as the mean of its eigenvalues, and half their difference at twice the
  /// angle of the larger.
  struct Tensor {
    double mean = 0;
    Planar deviator = 0;
  };
  struct Corner {
    /// The triangles around a vertex that are joined by their sides.
    std::int32_t fan = -1;
    /// Takes a deviator from the triangle's plane to the fan's.
    Planar turn;
  };

  void unfold_fan(std::int32_t corner);

  const Charts& charts_;
  std::vector<Corner> corners_;
  /// These two are by fan.
  std::vector<Tensor> logs_;
  std::vector<double> changes_;
};

}  // namespace weft
