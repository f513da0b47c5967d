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

/// Finds the triangles of other ranks that may touch this rank's. Each rank groups its elements
/// into a few clusters, and sends their bounding boxes to nearby ranks only.
class CollisionHalo {
 public:
  explicit CollisionHalo(const Model& model) : model_(model), outline_halo_(model.comm) {}

  /// Collective. Returns the triangles with no vertex owned here whose boxes may overlap one in
  /// `own`. An overlap counts only if one of the two is marked `fresh`.
  std::vector<ForeignTriangle> exchange(const ElementGroup& own);

  /// The other ranks whose triangles may have been near in the last exchange.
  std::span<const int> neighbours() const { return neighbours_; }

  /// Makes the next exchange form its clusters again.
  void regroup() { order_.clear(); }

 private:
  /// Collective. Looks for the neighbours again if any rank has left its `reach_`.
  void find_neighbours(const Box& extent);

  const Model& model_;
  /// This rank's elements, listed cluster by cluster.
  std::vector<std::int32_t> order_;
  /// A padded box around this rank's elements, and the ranks whose padded boxes overlap it.
  Box reach_;
  std::vector<int> neighbours_;
  /// Exchanges the clusters' boxes. Its array has this rank's first, and then each neighbour's.
  Halo outline_halo_;
};

}  // namespace weft
