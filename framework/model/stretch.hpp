#pragma once

#include <optional>
#include <span>
#include <string>

#include "framework/model/model.hpp"

namespace weft {

/// The barrier of a strain limit acts over this last share of the allowed strain, so smaller
/// strains obey the fabric's law.
inline constexpr double strain_barrier_share = 0.4;

/// Returns a factor that raises a triangle's strain limit where it could not be met: along an edge
/// between two pins that follow a stretching surface, and where a garment, a repaired start or
/// shrunk cloth begins past the limit. In those three cases the limit falls again as the cloth
/// relaxes.
double strain_allowance(const Model& model, const Triangle& triangle);
/// The factor between pins that follow a surface, which never falls.
inline constexpr double unlimited_allowance = 100;

/// How near one triangle is to its strain limit.
struct Stretch {
  /// Which of the model's objects it is in.
  int object = 0;
  /// Its larger principal stretch, and the most that is allowed.
  double stretch = 0, limit = 0;
  /// One of its corners, by its number within the object.
  VertexId vertex = 0;

  /// The share of the allowed strain that is used up. It is 1 or more past the limit.
  double share() const { return (stretch - 1) / (limit - 1); }
  /// Whether the barrier acts on it.
  bool is_held_back() const { return share() > 1 - strain_barrier_share; }
  /// Returns a message such as "'sheet' is stretched by a factor of 1.09 at its vertex 7, and its
  /// strain limit is 1.04".
  std::string text(const Model& model) const;
};

/// Collective. Returns the triangle with the largest `Stretch::share` on any rank, or nothing if no
/// fabric has a limit. It skips triangles with a corner that is not finite.
std::optional<Stretch> nearest_to_strain_limit(const Model& model, std::span<const Vec3> x);

}  // namespace weft
