#pragma once

#include <array>
#include <vector>

#include "framework/contact/element.hpp"
#include "framework/model/model.hpp"

namespace weft {

/// An `Element` on its way to another rank.
struct ForeignTriangle {
  TriangleId id = 0;
  std::array<VertexId, 3> vertices{};
  std::array<Address, 3> addresses{};
  std::uint8_t points = 0, edges = 0;
};

/// Finds the triangles of other ranks that may touch this rank's. Each rank shows a few boxes,
/// around clusters of its elements, to the ranks that are near it, and to no others.
class CollisionHalo {
 public:
  explicit CollisionHalo(const Model& model) : model_(model), outline_halo_(model.comm) {}

  /// Collective. The triangles, with no vertex owned here, whose boxes may overlap one of `own`,
  /// where either is fresh.
  std::vector<ForeignTriangle> exchange(const ElementGroup& own);

  /// The next exchange forms its clusters anew.
  void regroup() { order_.clear(); }

 private:
  /// Collective. Looks for the neighbours again if any rank has left its `reach_`.
  void find_neighbours(const Box& extent);

  const Model& model_;
  /// Own elements, cluster by cluster.
  std::vector<std::int32_t> order_;
  /// A roomy box around all own elements, and the ranks whose own such boxes meet it.
  Box reach_;
  std::vector<int> neighbours_;
  /// Over a list of this rank's outline, and then each neighbour's.
  Halo outline_halo_;
};

}  // namespace weft
