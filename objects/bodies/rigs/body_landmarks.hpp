#pragma once

#include <array>
#include <vector>

#include "framework/geometry/mesh.hpp"

namespace weft {

/// Where the joints of a human body lie in its mesh. Each pair has the left side first.
struct BodyLandmarks {
  Vec3 hips, neck, head, crown;
  /// Points from the hips up to the neck, at even heights.
  std::vector<Vec3> spine;
  /// The shoulder, the elbow, the wrist and the tip of the hand.
  std::array<std::array<Vec3, 4>, 2> arms;
  /// The hip, the knee, the ankle, the ball of the foot and the tip of the toes.
  std::array<std::array<Vec3, 5>, 2> legs;
};

/// Finds them in a body that stands along z, with its arms and legs apart, and faces any way. Each
/// is the middle of a section through the body, at its usual share of the stature (Drillis and
/// Contini 1966). Throws `InputError` if the mesh is plainly no such body.
BodyLandmarks find_landmarks(const Mesh& body, int spine_count);

}  // namespace weft
