#pragma once

#include "analysis/compare/relief.hpp"

namespace weft {

/// A frame with all that can be said of it alone.
struct Specimen : Shape {
  /// `scale` is that of the relief.
  Specimen(const SeriesFrame& frame, double scale)
      : Shape(frame), curvatures(curvatures_of(*this)), relief(relief_of(*this, scale)) {}

  std::vector<double> curvatures;
  Relief relief;
};

/// Of one frame of a series, in SI units and degrees. What cannot be measured is NaN.
struct Measures {
  // Against the reference.
  double vertex_rms = NAN, chamfer = NAN, hausdorff = NAN, normal_degrees = NAN, area_error = NAN,
         strain_error = NAN, curvature_distance = NAN, direction_degrees = NAN;
  // Of the series alone.
  double curvature = NAN, wavelength = NAN, amplitude = NAN, flicker_degrees = NAN,
         intersections = NAN;
};

/// At each vertex of a series' frame.
struct ErrorFields {
  std::vector<double> distance, normal_degrees, vertex_error;
};

/// The curvature, wavelength and amplitude.
Measures measure_alone(const Specimen& specimen);
/// Adds all those that are against the reference.
void measure_against(const Specimen& specimen, const Specimen& reference, Measures& measures);
/// Without correspondence, the vertex error is NaN.
ErrorFields error_fields(const Shape& shape, const Shape& reference);

/// The RMS over the cloth of how far the normal is from halfway between its values in the frames
/// before and after.
double flicker_degrees(const Shape& before, const Shape& now, const Shape& after);

}  // namespace weft
