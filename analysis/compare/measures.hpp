#pragma once

#include "analysis/compare/curvature.hpp"
#include "analysis/compare/relief.hpp"

namespace weft {

/// A frame with the measures that need no reference.
struct Specimen : Shape {
  /// The last two are passed to `relief_of`. Only a specimen with spectra can be compared with
  /// another.
  Specimen(const SeriesFrame& frame, double scale, bool with_spectra = true)
      : Shape(frame),
        curvatures(curvatures_of(*this)),
        relief(relief_of(*this, scale, with_spectra)) {}

  std::vector<double> curvatures;
  Relief relief;
};

/// The measures of one frame of a series, in SI units and degrees. Any that is unknown is NaN.
struct Measures {
  // Against the reference.
  double vertex_rms = NAN, chamfer = NAN, hausdorff = NAN, normal_degrees = NAN, area_error = NAN,
         strain_error = NAN, curvature_distance = NAN, direction_degrees = NAN,
         spectrum_error = NAN, sted = NAN, normal_map_degrees = NAN;
  // Of the series alone.
  double curvature = NAN, wavelength = NAN, amplitude = NAN, flicker_degrees = NAN,
         intersections = NAN, inside_share = NAN;
};

/// The errors against the reference at each vertex of a frame.
struct ErrorFields {
  std::vector<double> distance, normal_degrees, vertex_error;
};

/// Measures the curvature, the wavelength and the amplitude.
Measures measure_alone(const Specimen& specimen);
/// Fills in the measures that compare a frame with the reference's.
void measure_against(const Specimen& specimen, const Specimen& reference, Measures& measures);
/// Measures the errors. The vertex error is NaN where the two shapes do not correspond.
ErrorFields error_fields(const Shape& shape, const Shape& reference);

/// Returns the share of a cloth's vertices that lie inside the closed parts of a body, or NaN if it
/// has none.
double share_inside(const Mesh& cloth, Mesh body);

/// The RMS over the cloth of how far the normal is from halfway between its values in the frames
/// before and after.
double flicker_degrees(const Shape& before, const Shape& now, const Shape& after);

}  // namespace weft
