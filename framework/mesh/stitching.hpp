#pragma once

#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

#include "framework/core/ids.hpp"
#include "framework/core/vec.hpp"

namespace weft {

struct LocalMesh;
class Comm;

/// Two vertices that are to become one.
struct Stitch {
  VertexId a = 0, b = 0;
  /// Which of its pattern's rows of stitches it is in.
  std::int64_t row = 0;
};

/// A vertex that is drawn to a point while the stitches close.
struct Tack {
  VertexId vertex = 0;
  Vec3 to;
};

/// A vertex that stays sewn to the point (1 - share) a + share b, and keeps its own number.
struct EdgeStitch {
  VertexId vertex = 0, a = 0, b = 0;
  double share = 0;

  auto operator<=>(const EdgeStitch&) const = default;
};

/// Sorts stitches, and drops those that repeat another or sew a vertex to itself. Afterwards a <=
/// b, and the two are equal exactly if the stitch ends on a vertex.
std::vector<EdgeStitch> tidied(std::vector<EdgeStitch> stitches);
/// Returns the stitches from a vertex that may lead to halfway between the ends of two tidied
/// stitches. Only one that ends on an edge of the mesh is right.
std::vector<EdgeStitch> stitches_between(const EdgeStitch& first, const EdgeStitch& second,
                                         VertexId vertex);

/// How a mesh is sewn. Every rank has all of it.
struct Stitching {
  /// These are drawn shut, and then welded.
  std::vector<Stitch> stitches;
  std::vector<Tack> tacks;
  /// The time at which the stitches began to close, in seconds.
  double since = 0;
  /// These are never welded. They are `tidied`.
  std::vector<EdgeStitch> lasting = {};
};

/// The groups of vertices that stitches join. Each is named by its lowest id.
class Joins {
 public:
  Joins() = default;
  explicit Joins(const std::vector<Stitch>& stitches);

  /// Returns each stitched vertex with its group, in order of id.
  const std::vector<std::pair<VertexId, VertexId>>& members() const { return members_; }
  /// Returns a vertex's place in `members`, or -1.
  std::int64_t find(VertexId id) const;
  /// Returns a vertex's group. A vertex without a stitch is a group of its own.
  VertexId group(VertexId id) const {
    const std::int64_t k = find(id);
    return k < 0 ? id : members_[k].second;
  }

 private:
  std::vector<std::pair<VertexId, VertexId>> members_;
};

/// Returns the sorted ids of all vertices that take part in some stitches.
std::vector<VertexId> members_of(const std::vector<EdgeStitch>& stitches);

/// Collective. Adds to the mesh halo the other vertices of each stitch that has an owned one, and
/// the vertices in `everywhere`.
void add_far_ghosts(const Comm& comm, const Stitching& stitching,
                    const std::vector<VertexId>& everywhere, LocalMesh& mesh);

}  // namespace weft
