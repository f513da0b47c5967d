#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "framework/contact/broad_phase.hpp"
#include "framework/contact/surface.hpp"

namespace weft {

/// Two triangles that intersect, other than at a vertex that they share or that a stitch will join.
/// The one with the lower id comes first, so the first is an obstacle's only if that yields or is
/// free.
struct Crossing {
  std::array<Element, 2> elements;
  std::array<TriangleId, 2> ids;
};

/// Says whether any of the vertices lies on a plane obstacle or in the solid behind it.
bool is_buried(const Model& model, const Object& plane, std::span<const LocalIndex> vertices,
               std::span<const Vec3> x);

/// Finds intersecting triangles with exact predicates, for the start check and for untanglers.
class CrossingSearch {
 public:
  /// The detector must miss no pair, and must not be used for another surface meanwhile.
  CrossingSearch(const Model& model, BroadPhase& detector) : surface_(model), detector_(detector) {}

  /// Collective. Returns the crossings with a vertex that this rank owns, in order of id.
  std::vector<Crossing> find(std::span<const Vec3> x);
  /// Collective. Passes the same crossings to `is_enough` in any order, without storing them. If it
  /// returns true, this rank stops searching and returns true.
  bool scan(std::span<const Vec3> x, const std::function<bool(const Crossing&)>& is_enough);
  /// Whether the side from corner k of one triangle to the next passes through another.
  bool pierces(const Element& edges, int k, const Element& face) const;

  const Surface& surface() const { return surface_; }
  /// Returns the positions of the last search, extended to the collision halo.
  std::span<const Vec3> x() const { return x_; }

 private:
  Surface surface_;
  BroadPhase& detector_;
  std::vector<Vec3> x_;
};

}  // namespace weft
