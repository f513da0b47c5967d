#pragma once

#include <vector>

#include "collision/responses/move_check.hpp"

namespace weft {

/// Groups of vertices that move as one body for a step, and so cannot collide among themselves
/// (Provot 1997; Bridson, Fedkiw and Anderson 2002). A zone may span ranks. It keeps its momentum,
/// unless it has met a pin or an obstacle, whose velocity it then takes. Every function is
/// collective.
class ImpactZones {
 public:
  explicit ImpactZones(const Surface& surface) : surface_(surface), model_(surface.model()) {}

  /// Joins the vertices of each hit, and gives each zone's vertices a rigid motion over `dt`. A
  /// vertex takes a straight way to where the turn would bring it. So if `may_turn` has not been
  /// enough, call it without.
  void absorb(std::span<const Hit> hits, State& state, double dt, bool may_turn);

 private:
  /// The lowest id in each vertex's zone.
  std::vector<VertexId> label() const;

  const Surface& surface_;
  const Model& model_;
  std::vector<ContactPair> pairs_;
};

}  // namespace weft
