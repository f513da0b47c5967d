#pragma once

#include "framework/bodies/pose.hpp"
#include "framework/geometry/lines.hpp"

namespace weft {

/// From the origin to the insertion, as the joints' `moves` have them. Without moves, in the bind
/// pose.
std::vector<Vec3> muscle_axis(const Muscle& muscle, std::span<const Transform> moves);

/// A muscle in some pose: an ellipsoid along its axis, between tendons that keep their lengths.
struct MuscleShape {
  std::vector<Vec3> axis;
  /// Along the axis.
  double middle = 0, half_length = 0;
  /// The other semi-axes. The first is along `outward`, which points away from its bone.
  double height = 0, width = 0;
  Vec3 outward;
  /// Factors on its distance from its middle, at even angles from one end to the other, as seen on
  /// the ellipsoid scaled to a ball. It is empty for a true ellipsoid.
  std::vector<double> profile = {};

  /// With the volume that it has in the bind pose. Tension raises it at the cost of its width.
  static MuscleShape of(const Muscle& muscle, std::vector<Vec3> axis, const Vec3& outward,
                        double tension);

  /// 1 on the belly, if that is `padding` thicker all round.
  double scaled_distance(const Vec3& point, double padding) const;
  /// The distance along the axis, and the offset from it. The axis goes on straight beyond its
  /// ends.
  std::pair<double, Vec3> coordinates(const Vec3& point) const;
};

}  // namespace weft
