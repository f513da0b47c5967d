#pragma once

#include <vector>

#include "framework/core/setting.hpp"
#include "framework/core/vec.hpp"

namespace weft {

/// A number that goes straight from key to key, and holds before the first and after the last.
struct Keyed {
  /// As (time, value), in order of time. There is at least one.
  std::vector<Vec2> keys{{0, 0}};

  double at(double time) const;
  /// From time 0.
  double integral(double time) const;
};

/// From a number, or a list of [time, value].
Keyed read_keyed(const Setting& setting, const Range& range);

}  // namespace weft
