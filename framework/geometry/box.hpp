#pragma once

#include "framework/core/vec.hpp"

namespace weft {

/// A closed box along the axes. A new one is empty.
struct Box {
  Vec3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL}, high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  void add(const Vec3& x) { *this = {min(low, x), max(high, x)}; }
  void add(const Box& other) { *this = {min(low, other.low), max(high, other.high)}; }
  Vec3 centre() const { return 0.5 * (low + high); }
  Vec3 size() const { return high - low; }
  bool contains(const Vec3& x) const { return min(low, x) == low && max(high, x) == high; }
  int longest_axis() const {
    const Vec3 s = size();
    if (s.x >= std::max(s.y, s.z)) return 0;
    return s.y >= s.z ? 1 : 2;
  }
};

/// The square of the distance between two boxes, which is 0 if they touch.
inline double squared_gap(const Box& a, const Box& b) {
  return squared_norm(max(Vec3{}, max(a.low - b.high, b.low - a.high)));
}

}  // namespace weft
