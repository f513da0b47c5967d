#pragma once

#include <optional>

#include "framework/model/mesh_share.hpp"

namespace weft {

/// For each of this rank's vertices of a cloth, the one that it is to be welded to: the first that
/// is near, which may be itself. An alias goes with its original, and any other vertex of no
/// triangle stays alone. Every function is collective.
class Twins {
 public:
  /// The mesh has this rank's `Blocks` of the vertices, and the aliases among them. The usual
  /// distance is a millionth of its size.
  Twins(Comm comm, const MeshShare& mesh, std::optional<double> distance);

  /// Of the vertices that lie on an earlier one, on all ranks.
  std::int64_t count() const { return count_; }
  /// The first of those, and the one that it lies on.
  std::pair<VertexId, VertexId> example() const;

  /// The vertices that are left keep their order. What is then no sound cloth is refused, with the
  /// name of the file.
  MeshShare weld(MeshShare mesh, const std::string& file) const;

 private:
  Comm comm_;
  VertexId vertex_count_;
  std::vector<VertexId> firsts_;
  std::int64_t count_ = 0;
};

}  // namespace weft
