#pragma once

#include <string>
#include <vector>

#include "framework/core/vec.hpp"

namespace weft {

struct PlotLine {
  /// It breaks where a value is NaN.
  std::vector<Vec2> points;
  std::string colour;
  bool is_dashed = false;
};

/// An SVG element, or nothing if no line has a point.
std::string line_plot(const std::string& title, const std::string& across,
                      const std::vector<PlotLine>& lines);

}  // namespace weft
