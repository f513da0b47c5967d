#pragma once

#include <functional>
#include <span>
#include <vector>

#include "framework/parallel/halo.hpp"
#include "solvers/preconditioners/multilevel/rigid_block.hpp"

namespace weft {

/// A vertex, or an aggregate, which has the id and the place of the vertex at its root.
struct LevelNode {
  /// It is negative for a column that has no part in the coarser levels.
  VertexId id = -1;
  Vec3 at;
  Address address;
};

/// A distributed matrix of any level, as the making of the next one sees it.
struct LevelView {
  using Visit = std::function<void(LocalIndex column, const RigidBlock&)>;

  const Comm& comm;
  /// By column. The first `row_count` are this rank's own.
  std::span<const LevelNode> nodes;
  LocalIndex row_count;
  const Halo& halo;
  /// Visits a row's entries, the diagonal among them, in an order that does not depend on the
  /// partition.
  std::function<void(LocalIndex row, const Visit&)> for_each_entry;
};

/// Collective. Groups nodes that are strongly coupled, whether by elasticity or by contact, and
/// returns the aggregate of each column. The groups follow from the ids and the matrix alone. The
/// owner of a root owns its aggregate. A node that is coupled to no other gets none.
std::vector<LevelNode> find_aggregates(const LevelView& level);

}  // namespace weft
