#pragma once

#include "solvers/wrinkles/charts.hpp"

namespace weft {

/// The wrinkle at a vertex of the guide. At the phase p, the cloth rises by `amplitude` cos p +
/// `peak` cos 2p, and shifts along the wave vector by `lean` sin 2p, which keeps it from stretching
/// on the flanks.
struct Wave {
  /// It lies in the surface, across the crests, and its length is in radians per metre. Its sign
  /// means nothing.
  Vec3 vector;
  double amplitude = 0, lean = 0;
  /// The pressure that tension along a curved crest puts on what lies behind the cloth, over the
  /// cloth's weight. It is negative if the crest pulls towards the front.
  double pressure = 0;
  /// Along the crests: the size of the curvature in 1/m, and the strain, which is 0 in slack cloth.
  double curvature = 0, stretch = 0;
  /// This narrows the crests and flattens the troughs.
  double peak = 0;
};

/// The edges of the guide, each once.
std::vector<std::array<VertexId, 2>> edges_of(const Guide& guide);

/// Finds the wrinkles that take up the length which the guide has lost in a frame. Their wavelength
/// is that at which bending costs as much as the tension and the curvature along their crests do.
/// One wave takes at least `shortest_share` of the length of the guide's edges at rest.
std::vector<Wave> find_waves(const Charts& charts, std::span<const Vec3> x,
                             std::span<const Vec3> normals, double shortest_share);

/// A second wave has this share of the wavenumber of the first.
constexpr double second_wavenumber = 0.6;

/// A slack crest cannot follow a curved surface for long, since its top would stretch and its
/// troughs shrink. There this function moves part of a wave's length into a longer one, which
/// crosses it at a small angle, and returns that. It also narrows the crests of both. Their sum has
/// short, staggered ridges between flat troughs, as on a crushed tube.
Wave split_off(Wave& wave, const Vec3& normal);

}  // namespace weft
