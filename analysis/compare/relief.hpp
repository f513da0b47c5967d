#pragma once

#include "analysis/compare/shape.hpp"

namespace weft {

using Spectrum = std::array<double, 5>;

/// What is left of a shape when a smoothed copy of it is taken away.
struct Relief {
  /// The height above the smoothed copy at each vertex, in metres.
  std::vector<double> heights;
  /// At each vertex, a vector along the crests around it, of either sign. Its length is their mean
  /// squared slope, less that across them.
  std::vector<Vec3> crests;
  /// At each vertex, the RMS slope of the waves around it in each octave, from the scale downwards.
  std::vector<Spectrum> spectra = {};
  /// The wavelength and amplitude of the sine wave with the same mean square height and slope, in
  /// metres. The wavelength is NaN if there is no relief.
  double wavelength = NAN, amplitude = 0;
};

/// Waves much longer than `scale` count as shape, and shorter ones as relief.
Relief relief_of(const Shape& shape, double scale, bool with_spectra = true);

}  // namespace weft
