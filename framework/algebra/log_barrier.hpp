#pragma once

#include <cmath>

namespace weft {

/// A scalar function and its first two derivatives.
template <class T>
struct CurveOf {
  T value = 0, slope = 0, curvature = 0;
};
using Curve = CurveOf<double>;

/// `log_barrier`, given the logarithm of the gap over the range.
template <class T>
inline CurveOf<T> log_barrier_from(T gap, double range, T log) {
  const T short_by = gap - range, ratio = short_by / gap;
  return {-short_by * short_by * log, -short_by * (2 * log + ratio),
          -2 * log + ratio * (ratio - 4)};
}

/// -(g - range)^2 ln(g / range), for a gap g in (0, range] (Li et al. 2020).
inline Curve log_barrier(double gap, double range) {
  return log_barrier_from(gap, range, std::log(gap / range));
}

}  // namespace weft
