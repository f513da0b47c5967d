#include "solvers/skins/anatomy/muscle_lattice.hpp"

#include <algorithm>

#include "framework/geometry/place.hpp"

namespace weft {
namespace {

std::array<double, 4> bernstein(double t) {
  return {(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t};
}

/// The axis at a distance along it, and the two directions across it.
Mat3 frame_at(const MuscleShape& belly, double along) {
  const double step = 1e-3 * belly.half_length;
  const Vec3 tangent =
      unit_or_zero(point_along(belly.axis, along + step) - point_along(belly.axis, along - step));
  const Vec3 side = unit_or_zero(cross(tangent, belly.outward));
  return {{point_along(belly.axis, along), cross(side, tangent), side}};
}

}  // namespace

MuscleLattice MuscleLattice::around(const MuscleShape& belly, double radius, double swelling) {
  MuscleLattice lattice;
  for (int plane = 0; plane < plane_count; ++plane) {
    const Mat3 frame = frame_at(belly, belly.middle + belly.half_length * (plane - 3) / 3);
    const double half_width = reach * radius * (std::abs(plane - 3) <= 1 ? swelling : 1);
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j)
        lattice.points[plane * plane_size + 4 * j + i] =
            Vec3{1, half_width * (2 * i - 3) / 3, half_width * (2 * j - 3) / 3} * frame;
    }
  }
  return lattice;
}

Vec3 MuscleLattice::coordinates(const MuscleShape& belly, double radius, const Vec3& point) {
  const auto [along, offset] = belly.coordinates(point);
  const Vec3 across = frame_at(belly, along) * offset / (reach * radius);
  return 0.5 * Vec3{1 + across.y, 1 + across.z, 1 + (along - belly.middle) / belly.half_length};
}

Vec3 MuscleLattice::operator()(const Vec3& coordinates) const {
  const int block = coordinates.z < 0.5 ? 0 : 1;
  const auto u = bernstein(coordinates.x), v = bernstein(coordinates.y),
             w = bernstein(2 * coordinates.z - block);
  Vec3 sum;
  for (int k = 0; k < 4 * plane_size; ++k)
    sum += u[k % 4] * v[k / 4 % 4] * w[k / plane_size] * points[3 * block * plane_size + k];
  return sum;
}

// A section's scale is 1 + (swelling - 1) m, where m is the middle planes' weight, so the volume is
// a quadratic in the swelling.
double MuscleLattice::swelling_for(double share) {
  constexpr int slices = 100;
  Vec3 moments;
  for (int k = 0; k < slices; ++k) {
    const double t = (k + 0.5) / slices, m = bernstein(t)[2] + bernstein(t)[3];
    moments += t * (2 - t) * Vec3{1, m, m * m};
  }
  const auto [whole, first, second] = moments;
  return 1 + (std::sqrt(std::max(0.0, first * first + second * whole * (1 / share - 1))) - first) /
                 second;
}

}  // namespace weft
