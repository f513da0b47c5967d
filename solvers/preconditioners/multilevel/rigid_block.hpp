#pragma once

#include "framework/core/vec.hpp"

namespace weft {

/// A small rigid motion about some point, or a force and its torque about that point.
struct Screw {
  Vec3 shift, turn;

  Screw& operator+=(const Screw& b) { return *this = {shift + b.shift, turn + b.turn}; }
  friend Screw operator-(const Screw& a, const Screw& b) {
    return {a.shift - b.shift, a.turn - b.turn};
  }
  friend Screw operator*(double s, const Screw& a) { return {s * a.shift, s * a.turn}; }

  /// Returns this motion about a point that lies `offset` away.
  Screw motion_at(const Vec3& offset) const { return {shift + cross(turn, offset), turn}; }
  /// Returns this force about the point from which its own lies `offset` away.
  Screw force_from(const Vec3& offset) const { return {shift, turn + cross(offset, shift)}; }
};

inline double power(const Screw& a, const Screw& b) {
  return dot(a.shift, b.shift) + dot(a.turn, b.turn);
}

/// A 6 x 6 matrix that takes a motion to a force. The letters name the force's part, and then the
/// motion's.
struct RigidBlock {
  Mat3 ss, st = {}, ts = {}, tt = {};

  RigidBlock& operator+=(const RigidBlock& b) {
    return *this = {ss + b.ss, st + b.st, ts + b.ts, tt + b.tt};
  }
  Screw operator*(const Screw& a) const {
    return {ss * a.shift + st * a.turn, ts * a.shift + tt * a.turn};
  }

  /// Returns the block for motions about a point from which its column's lies `offset` away.
  RigidBlock with_column_from(const Vec3& offset) const {
    const auto levered = [&](const Mat3& m) {
      return Mat3{{cross(offset, m[0]), cross(offset, m[1]), cross(offset, m[2])}};
    };
    return {ss, st + levered(ss), ts, tt + levered(ts)};
  }
  /// The same for its forces.
  RigidBlock with_row_from(const Vec3& offset) const {
    const Mat3 lever{
        {{{0, -offset.z, offset.y}, {offset.z, 0, -offset.x}, {-offset.y, offset.x, 0}}}};
    return {ss, st, ts + lever * ss, tt + lever * st};
  }

  /// For a block on the diagonal. Points on one line do not resist a turn about it, but have no
  /// torque about it either, so any small stiffness will do there.
  RigidBlock inverted() const {
    const Mat3 a = inverse(ss), b = a * st;
    const double trace = tt[0].x + tt[1].y + tt[2].z;
    const Mat3 c = inverse(tt - transpose(st) * b + Mat3::identity(trace > 0 ? 1e-5 * trace : 1)),
               d = -1.0 * (b * c);
    return {a - d * transpose(b), d, transpose(d), c};
  }
};

}  // namespace weft
