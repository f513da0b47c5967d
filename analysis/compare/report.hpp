#pragma once

#include "analysis/compare/contestant.hpp"

namespace weft {

struct Viewpoint {
  /// In degrees. Without an elevation, a flat subject is seen from higher up than a tall one.
  double azimuth = 20, elevation = NAN;
};

/// A page that needs no other file: the tables, the series side by side, and plots over time.
/// Throws `InputError`.
std::string report_html(const Comparison& comparison, const Viewpoint& viewpoint);

}  // namespace weft
