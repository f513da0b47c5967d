#pragma once

#include "framework/model/state.hpp"
#include "framework/parallel/id_route.hpp"

namespace weft {

/// Interpolates a field linearly from a mesh to that mesh with each triangle split in four. The two
/// may be dealt to the ranks differently. Its functions are collective.
class Prolongation {
 public:
  Prolongation(const Model& coarser, const Model& finer);

  /// Both fields are of owned vertices.
  VertexField operator()(std::span<const Vec3> coarser) const;

 private:
  IdRoute from_, to_;
  LocalIndex local_count_;
  /// For each owned vertex of the finer mesh, the ends of the edge that it splits, or else itself
  /// twice.
  std::vector<std::array<LocalIndex, 2>> parents_;
};

}  // namespace weft
