#pragma once

#include "solvers/wrinkles/charts.hpp"

namespace weft {

/// The patterns of wrinkle textures, as heights in metres over the guide: its painted ones, on its
/// texture coordinates, or else wavy ridges that run in nine directions through its rest shape.
class HeightPatterns {
 public:
  /// The `size` is the ridges' wavelength, or the height of white. With 0 it is 100 thicknesses,
  /// and each fabric has patterns of its own.
  HeightPatterns(const Charts& charts, double size);

  std::size_t count() const;
  /// Whether a pattern is one for a triangle's fabric.
  bool suits(std::size_t pattern, std::int32_t triangle) const;
  double height(std::size_t pattern, const Place& place) const;
  Planar gradient(std::size_t pattern, const Place& place) const;

 private:
  double size_for(std::int32_t triangle) const;
  /// The number of patterns of one size.
  std::size_t shape_count() const;

  const Charts& charts_;
  double given_size_;
  std::vector<double> sizes_;
};

/// The factor m on a pattern that gives a deformed triangle the area that it has at rest with the
/// factor m0, or 0 if it is larger without. The pattern has these gradients at its texels.
double area_keeping_factor(const Deformation& f, std::span<const Planar> gradients, double at_rest);

/// The squared length that a gradient at rest has on a deformed triangle.
double squared_slope(const Deformation& f, const Planar& gradient);

}  // namespace weft
