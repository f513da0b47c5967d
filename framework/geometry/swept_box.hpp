#pragma once

#include <cstdint>
#include <limits>

#include "framework/core/lanes.hpp"
#include "framework/geometry/box.hpp"

namespace weft {

/// The bounding box of something that moves linearly, at the start and at the end of the move. Two
/// boxes are apart if one is on the same side of the other at both times. Unlike a box around the
/// whole path, this ignores motion that the two share, so layers that fall together stay apart.
/// Each end holds (low x, y, z, 0, -high x, y, z, 0). A new box is empty.
struct SweptBox {
  static constexpr float far = std::numeric_limits<float>::max() / 4;
  Float8 start = Float8{} + far, end = Float8{} + far;

  /// Returns the box of a ball that moves from one point to another.
  static SweptBox around(const Vec3& from, const Vec3& to, double radius) {
    return {bounds(from, radius), bounds(to, radius)};
  }
  /// The same for a ball that is given as (x, y, z, radius) at the start and then at the end. Its
  /// radius must allow for rounding.
  static SweptBox around(Float8 ball) {
    const Float8 turned = -ball;
    return {__builtin_shufflevector(ball, turned, 0, 1, 2, 3, 8, 9, 10, 3) -
                __builtin_shufflevector(ball, ball, 3, 3, 3, 3, 3, 3, 3, 3),
            __builtin_shufflevector(ball, turned, 4, 5, 6, 7, 12, 13, 14, 7) -
                __builtin_shufflevector(ball, ball, 7, 7, 7, 7, 7, 7, 7, 7)};
  }
  /// Returns the box with each of its faces moved outwards by at least `margin`.
  SweptBox grown(double margin) const {
    const Float8 step = static_cast<float>(margin * (1 + 4e-7)) * Float8{1, 1, 1, 0, 1, 1, 1, 0};
    return {start - step, end - step};
  }
  void add(const SweptBox& other) { *this = {min(start, other.start), min(end, other.end)}; }
  /// Returns the centre at the start of the move.
  Vec3 centre() const {
    return 0.5 * Vec3{start[0] - start[4], start[1] - start[5], start[2] - start[6]};
  }

  /// Returns a fixed box around the whole move.
  Box hull() const {
    const Float8 both = min(start, end);
    return both[0] == far ? Box{}
                          : Box{{both[0], both[1], both[2]}, {-both[4], -both[5], -both[6]}};
  }

 private:
  static Float8 bounds(const Vec3& p, double radius) {
    // The margin covers rounding to single precision, here and in the comparison.
    const double size = std::abs(p.x) + std::abs(p.y) + std::abs(p.z) + radius;
    const auto r = static_cast<float>(radius + 4e-7 * size);
    const auto x = static_cast<float>(p.x), y = static_cast<float>(p.y),
               z = static_cast<float>(p.z);
    return Float8{x, y, z, r, -x, -y, -z, r} - r;
  }
};

inline SweptBox merged(SweptBox a, const SweptBox& b) {
  a.add(b);
  return a;
}

inline bool overlap(const SweptBox& a, const SweptBox& b) {
  const auto swapped = [](Float8 v) {
    return __builtin_shufflevector(v, v, 4, 5, 6, 7, 0, 1, 2, 3);
  };
  return lane_bits(min(a.start + swapped(b.start), a.end + swapped(b.end)) > 0) == 0;
}

}  // namespace weft
