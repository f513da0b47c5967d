#pragma once

#include <array>

#include "framework/model/scene.hpp"

namespace weft {

/// How the mass of a solid of even density is spread.
struct MassSpread {
  Vec3 centre;
  /// The mean of r r^T over the solid, with r measured from its centre of mass, in m^2.
  Mat3 covariance;
};

MassSpread spread_of(const Capsule& capsule);
/// Throws `InputError` unless the mesh is closed and has a volume. Its winding may be mixed. Each
/// of its connected parts counts as a solid.
MassSpread spread_of(Mesh mesh);

/// Returns four points that, with equal masses, have the same centre of mass and the same inertia.
std::array<Vec3, 4> mass_points(const MassSpread& spread);

}  // namespace weft
