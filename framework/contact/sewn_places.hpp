#pragma once

#include <vector>

#include "framework/model/model.hpp"

namespace weft {

/// Where the vertices of lasting stitches would be at the start, if all stitches were shut. Contact
/// uses that to tell which primitives meet along a line of stitches.
class SewnPlaces {
 public:
  /// Marks for a vertex that is in no stitch. One on a rim that is within two edges of a stitch may
  /// still lie `between` two stitches.
  static constexpr std::int32_t inside = -3, on_rim = -2, between = -1;

  /// Collective.
  explicit SewnPlaces(const Model& model);

  /// Collective. Returns the number or the mark of each vertex of the local mesh.
  std::vector<std::int32_t> numbers(const Model& model) const;
  /// Returns a position before placement.
  const Vec3& operator[](std::int32_t number) const { return places_[number]; }

 private:
  std::int32_t find(VertexId id) const;

  std::vector<VertexId> ids_;
  std::vector<Vec3> places_;
};

}  // namespace weft
