#pragma once

namespace weft {

/// Where a condition that holds at `from` stops holding on the way to `to`, to a millionth of the
/// way.
template <class Holds>
double bisect(double from, double to, Holds&& holds) {
  for (int halving = 0; halving < 19; ++halving) {
    const double middle = (from + to) / 2;
    (holds(middle) ? from : to) = middle;
  }
  return (from + to) / 2;
}

}  // namespace weft
